;; Tally, a game for the tests, written by hand so that they need no SDK. `tally.rs` fills in the words in
;; capitals.
;;
;; Players take turns, and the run ends after three moves. The command "add" adds 1 + below(MOST) to the total,
;; and a number is a move that adds nothing. Other commands misbehave, and are known by their first letter.
(component
  (import "reprise:game/host@1.0.0" (instance $host
    (export "below" (func (param "bound" u32) (result u32)))
    (export "effect" (func (param "json" string)))
    (export "fail" (func (param "message" string)))))
  (import "wasi:clocks/monotonic-clock@0.2.0" (instance $clock (export "now" (func (result u64)))))

  (core module $Memory (memory (export "memory") 4))
  (core instance $memory (instantiate $Memory))
  (alias core export $memory "memory" (core memory $bytes))
  (core func $below (canon lower (func $host "below")))
  (core func $effect (canon lower (func $host "effect") (memory $bytes)))
  (core func $fail (canon lower (func $host "fail") (memory $bytes)))
  (core func $now (canon lower (func $clock "now")))

  (core module $Rules
    (import "env" "memory" (memory 4))
    (import "env" "below" (func $below (param i32) (result i32)))
    (import "env" "effect" (func $effect (param i32 i32)))
    (import "env" "fail" (func $fail (param i32 i32)))
    (import "env" "now" (func $now (result i64)))

    ;; Texts, each ended by a zero byte. The digits of the state are at 109 and 119, and that of the outcome
    ;; at 209.
    (data (i32.const 100) "{\"moves\":0,\"total\":0}")
    (data (i32.const 200) "{\"total\":0}")
    (data (i32.const 300) "unknown_command")
    (data (i32.const 340) "the only command is add")
    (data (i32.const 400) "Error: no dice at tally.wat:1")
    (data (i32.const 500) "[\"add\"]")
    (data (i32.const 600) "{\"kind\":\"added\"}")
    (data (i32.const 1024) "DESCRIPTION")
    ;; The answer is at 2048, its actor at 2200 and its scores at 2208. From 4096, each run has 16 bytes: its
    ;; moves, its total and its number of players.

    (global $free (mut i32) (i32.const 0))
    ;; State that no run shows. "add" adds it to the total.
    (global $hidden (mut i32) (i32.const 0))

    (func (export "realloc") (param i32 i32 i32) (param $size i32) (result i32)
      (global.set $free (i32.and (i32.add (global.get $free) (i32.const 0x8000)) (i32.const 0x18000)))
      (i32.add (i32.const 0x10000) (global.get $free)))

    (func $put_text (param $at i32) (param $text i32) (local $end i32)
      (local.set $end (local.get $text))
      (loop $next
        (local.set $end (i32.add (local.get $end) (i32.const 1)))
        (br_if $next (i32.load8_u (local.get $end))))
      (i32.store (local.get $at) (local.get $text))
      (i32.store offset=4 (local.get $at) (i32.sub (local.get $end) (local.get $text))))

    (func $text (param $text i32) (result i32)
      (call $put_text (i32.const 2048) (local.get $text))
      (i32.const 2048))

    (func $place (param $run i32) (result i32)
      (i32.add (i32.const 4096) (i32.shl (local.get $run) (i32.const 4))))

    (func $add (param $at i32) (param $amount i32)
      (i32.store (local.get $at) (i32.add (i32.load (local.get $at)) (local.get $amount))))

    (func $digit (param $number i32) (result i32)
      (i32.add (i32.const 48) (i32.rem_u (local.get $number) (i32.const 10))))

    ;; Writes a run's state into its text, and the variant `json` with that text at 2052.
    (func $state (export "current-state") (param $run i32) (result i32)
      (i32.store8 (i32.const 109) (call $digit (i32.load (call $place (local.get $run)))))
      (i32.store8 (i32.const 119) (call $digit (i32.load offset=4 (call $place (local.get $run)))))
      (i32.store (i32.const 2052) (i32.const 0))
      (call $put_text (i32.const 2056) (i32.const 100))
      (i32.const 2052))

    ;; The result `ok` with a run's status. The first player scores the total, and any second one scores 0.
    (func $status (param $run i32) (result i32) (local $place i32)
      (local.set $place (call $place (local.get $run)))
      (i32.store (i32.const 2048) (i32.const 0))
      (drop (call $state (local.get $run)))
      (i32.store8 (i32.const 2201)
        (i32.rem_u (i32.load (local.get $place)) (i32.load offset=8 (local.get $place))))
      (i32.store (i32.const 2064) (i32.const 2200))
      (i32.store (i32.const 2068) (i32.const 1))
      (i32.store (i32.const 2072) (i32.ge_u (i32.load (local.get $place)) (i32.const 3)))
      (i32.store8 (i32.const 209) (i32.load8_u (i32.const 119)))
      (call $put_text (i32.const 2076) (i32.const 200))
      (i64.store (i32.const 2208) (i64.load32_u offset=4 (local.get $place)))
      (i32.store (i32.const 2084) (i32.const 1))
      (i32.store (i32.const 2088) (i32.const 2208))
      (i32.store (i32.const 2092) (i32.load offset=8 (local.get $place)))
      (i32.const 2048))

    (func $refusal (result i32)
      (i32.store (i32.const 2048) (i32.const 1))
      (call $put_text (i32.const 2052) (i32.const 300))
      (call $put_text (i32.const 2060) (i32.const 340))
      (i32.const 2048))

    (func $recurse (call $recurse) (call $recurse))

    (func (export "describe") (result i32) (call $text (i32.const 1024)))

    (func (export "start")
      (param $run i32) (param i32 i32) (param $players i32) (param i32 i32 i32 i32 i32) (result i32)
      (if (i32.const RESETS_HIDDEN) (then (global.set $hidden (i32.const 0))))
      (i64.store (call $place (local.get $run)) (i64.const 0))
      (i32.store offset=8 (call $place (local.get $run)) (local.get $players))
      (call $status (local.get $run)))

    (func (export "apply")
      (param $run i32) (param i32 i32) (param $command i32) (param i32 i32) (result i32)
      (local $letter i32) (local $total i32)
      (local.set $total (i32.add (call $place (local.get $run)) (i32.const 4)))
      (local.set $letter (i32.load8_u offset=1 (local.get $command)))
      (block $move
        (br_if $move (i32.lt_u (i32.sub (i32.load8_u (local.get $command)) (i32.const 48)) (i32.const 10)))
        (if (i32.eq (local.get $letter) (i32.const 97)) (then ;; "add"
          (call $add (local.get $total) (i32.add (i32.const 1) (call $below (i32.const MOST))))
          (call $add (local.get $total) (global.get $hidden))
          (global.set $hidden (i32.add (global.get $hidden) (i32.const COUNTS_HIDDEN)))
          (call $effect (i32.const 600) (i32.const 16))
          (br $move)))
        (if (i32.eq (local.get $letter) (i32.const 98)) (then ;; "bomb", which refuses if memory is denied
          (loop $more (br_if $more (i32.ne (memory.grow (i32.const 64)) (i32.const -1))))))
        (if (i32.eq (local.get $letter) (i32.const 99)) (then ;; "clock"
          (drop (call $now))))
        (if (i32.eq (local.get $letter) (i32.const 100)) (then ;; "dirty": changes the state, and refuses
          (call $add (local.get $total) (i32.const 1))))
        (if (i32.eq (local.get $letter) (i32.const 102)) (then ;; "fill": few instructions, and much work
          (loop $again (memory.fill (i32.const 0x10000) (i32.const 0) (i32.const 0x30000)) (br $again))))
        (if (i32.eq (local.get $letter) (i32.const 104)) (then ;; "huge": a state of 32 MiB
          (drop (memory.grow (i32.const 512)))
          (drop (call $status (local.get $run)))
          (i32.store (i32.const 2060) (i32.const 0x2000000))
          (return (i32.const 2048))))
        (if (i32.eq (local.get $letter) (i32.const 108)) (then ;; "loop"
          (loop $again (br $again))))
        (if (i32.eq (local.get $letter) (i32.const 110)) (then ;; "nobody": no outcome, and no actor
          (drop (call $status (local.get $run)))
          (i32.store (i32.const 2068) (i32.const 0))
          (return (i32.const 2048))))
        (if (i32.eq (local.get $letter) (i32.const 114)) (then ;; "recurse"
          (call $recurse)))
        (if (i32.eq (local.get $letter) (i32.const 115)) (then ;; "sneaky": changes hidden state, and refuses
          (global.set $hidden (i32.add (global.get $hidden) (i32.const 1)))))
        (if (i32.eq (local.get $letter) (i32.const 116)) (then ;; "throw"
          (call $fail (i32.const 400) (i32.const 29))))
        (if (i32.eq (local.get $letter) (i32.const 119)) (then ;; "waste": keeps the host busy
          (loop $again (drop (call $below (i32.const 6))) (br $again))))
        (return (call $refusal)))
      (call $add (call $place (local.get $run)) (i32.const 1))
      (call $status (local.get $run)))

    (func (export "forfeit") (param i32 i32 i32) (result i32) unreachable)

    ;; Answers `legal`, and takes any other query for `view`.
    (func (export "query") (param i32) (param $run i32) (param $feature i32) (param i32 i32 i32) (result i32)
      (if (i32.eq (i32.load8_u (local.get $feature)) (i32.const 108))
        (then (return (call $text (i32.const 500)))))
      (drop (call $state (local.get $run)))
      (call $add (i32.add (call $place (local.get $run)) (i32.const 4)) (i32.const VIEW_ADDS))
      (call $text (i32.const 100))))

  (core instance $rules (instantiate $Rules (with "env" (instance
    (export "memory" (memory $bytes))
    (export "below" (func $below))
    (export "effect" (func $effect))
    (export "fail" (func $fail))
    (export "now" (func $now))))))
  (alias core export $rules "realloc" (core func $realloc))

  (type $actor (variant (case "player" u8) (case "referee")))
  (type $custody (enum "ticketed" "refereed"))
  (type $header (record
    (field "setup" string) (field "players" u8) (field "seed" (list u8)) (field "custody" (option $custody))))
  (type $state (variant (case "json" string) (case "binary" (list u8))))
  (type $ending (record (field "outcome" string) (field "scores" (option (list s64))) (field "is-stated" bool)))
  (type $status (record (field "state" $state) (field "actors" (list $actor)) (field "ending" (option $ending))))
  (type $refusal (record (field "code" string) (field "message" string)))

  (func $describe (result string) (canon lift (core func $rules "describe") (memory $bytes)))
  (func $start (param "run" u32) (param "header" $header) (param "is-observed" bool)
    (result (result $status (error $refusal)))
    (canon lift (core func $rules "start") (memory $bytes) (realloc $realloc)))
  (func $apply (param "run" u32) (param "by" $actor) (param "command" string) (param "is-observed" bool)
    (result (result $status (error $refusal)))
    (canon lift (core func $rules "apply") (memory $bytes) (realloc $realloc)))
  (func $forfeit (param "run" u32) (param "player" u8) (param "is-observed" bool) (result $status)
    (canon lift (core func $rules "forfeit") (memory $bytes)))
  (func $current-state (param "run" u32) (result $state)
    (canon lift (core func $rules "current-state") (memory $bytes)))
  (func $query (param "run" (option u32)) (param "feature" string) (param "argument" string) (result string)
    (canon lift (core func $rules "query") (memory $bytes) (realloc $realloc)))

  (instance $exports
    (export "actor" (type $actor))
    (export "custody" (type $custody))
    (export "header" (type $header))
    (export "state" (type $state))
    (export "ending" (type $ending))
    (export "status" (type $status))
    (export "refusal" (type $refusal))
    (export "describe" (func $describe))
    (export "start" (func $start))
    (export "apply" (func $apply))
    (export "forfeit" (func $forfeit))
    (export "current-state" (func $current-state))
    (export "query" (func $query)))
  (export "reprise:game/rules@1.0.0" (instance $exports)))
