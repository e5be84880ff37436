;; Sets PYTHONHASHSEED=0 before the module's interpreter starts.
;;
;; Otherwise each build would order a set of strings differently. componentize-py passes no
;; environment to the interpreter, but it links in native extensions and runs their constructors first.
(module
  (@dylink.0 (mem-info (memory 17 0)) (needed "libc.so"))
  (import "env" "memory" (memory 1))
  (import "env" "__memory_base" (global $setting i32))
  (import "env" "putenv" (func $putenv (param i32) (result i32)))
  (data (global.get $setting) "PYTHONHASHSEED=0\00")
  (func (export "_initialize")
    (drop (call $putenv (global.get $setting)))))
