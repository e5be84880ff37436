# sdk/generate-clients writes this file from /openapi.json. Do not edit it.

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypeAlias, TypedDict

Hash: TypeAlias = str


Verdict: TypeAlias = Literal[
    "verified",
    "stated",
    "tampered",
    "illegal_setup",
    "illegal_command",
    "diverged",
    "false_claim",
    "incomplete",
    "unauthorized",
    "unsupported",
    "malformed",
    "engine_fault",
]
"""
The judgement of a log. A mismatch is not always a cheat, so each cause has its own word.

- `verified`: Every command is legal, every hash matches, the game ended, and the claim is its outcome.
- `stated`: An imported record whose moves are legal, but whose result, such as a resignation, does not follow from them.
- `tampered`: The records do not hash to the sealed head and count.
- `illegal_setup`: The rules refuse the header's setup.
- `illegal_command`: The rules refuse an event.
- `diverged`: The chain is whole, but a recorded state is not the one that the rules reach.
- `false_claim`: The play is legal, but the claim is not its outcome.
- `incomplete`: Legal so far, but cut short or not played to its end.
- `unauthorized`: It breaks custody, or lacks the assurance or receipt that is required.
- `unsupported`: It needs a format, ruleset, version or content that this build lacks.
- `malformed`: It cannot be read as a log, or is past a limit.
- `engine_fault`: The rules panicked.
"""


Assurance: TypeAlias = Literal["replayed", "ticketed", "refereed"]
"""
What is proved about how the run was played, beyond its legality.

- `replayed`: Only the log was seen. Nothing is known of who chose the seed, or after how many tries.
- `ticketed`: The service issued the seed to this player, and took one continuation.
- `refereed`: The service took each command live, withheld the seed, and assigned the opponents.
"""


class Pace(TypedDict):
    """
    How a paced ticket's game time compares with the service's clock.
    """

    game_ms: int | None
    """
    The length of the log's ticks. Null for a game that has none.
    """
    wall_ms: int
    """
    The time from the ticket's issue until the service had the log's last head.
    """
    longest_gap_ms: int
    """
    The longest part of that in which it got no new head.
    """


Unproved: TypeAlias = Literal["custody", "opponents", "outcome", "seed_secrecy"]
"""
Something that a log says of itself and that playing it cannot prove.

- `custody`: That a service held the run.
- `opponents`: That a referee, and not the player, chose the opponents.
- `outcome`: That the game ended as an imported record says.
- `seed_secrecy`: That the player of a refereed attempt knew none of its draws beforehand. Another attempt had the same seed.
"""


ExactInteger: TypeAlias = int | str
"""
An integer. If its magnitude is above 2^53, it is a decimal string.
"""


class Submitted(TypedDict):
    """
    The verdict on a submission.
    """

    run: Hash | None
    """
    The run id.
    """
    ruleset: str | None
    """
    The ruleset's name.
    """
    rules_version: int | None
    """
    The ruleset's version.
    """
    players: list[str]
    """
    The header's players.
    """
    setup: Any
    """
    The header's setup.
    """
    verdict: Verdict
    """
    The judgement.
    """
    assurance: Assurance
    """
    What is proved about how the run was played.
    """
    pace: NotRequired[Pace | None]
    """
    For a paced ticket, once its custody is proved.
    """
    unproved: list[Unproved]
    """
    What the log says of itself without proof.
    """
    events: int | None
    """
    How many whole events the log has.
    """
    head: Hash | None
    """
    The hash of those events, computed and not read from the seal.
    """
    outcome: Any
    """
    The outcome that the rules reach. Never the claim. A void run has none.
    """
    scores: list[ExactInteger] | None
    """
    Each player's score, from that outcome. A stated result has none.
    """
    at: int | None
    """
    The event at fault, from 1.
    """
    code: str | None
    """
    A stable word for the cause of a failure.
    """
    message: str | None
    """
    The cause of a failure, or why the log has no scores, for people.
    """
    fields: list[str]
    """
    The paths in which a false claim differs from the outcome.
    """
    challenge: str | None
    """
    The header's challenge.
    """
    labels: dict[str, str]
    """
    The header's labels.
    """
    opened_at: str | None
    """
    When the journal first had the run, if it is stored.
    """
    accepted_at: str | None
    """
    When the journal accepted it.
    """
    receipt: str | None
    """
    The signed result, if it is stored.
    """


Custody: TypeAlias = Literal["ticketed", "refereed"]
"""
How a service holds a run. The order of the variants is part of the format.

- `ticketed`: The service issues the seed, the player plays offline, and the service accepts one log for that seed.
- `refereed`: The service keeps the seed secret, and takes each command as it is played.
"""


class Demand(TypedDict):
    """
    The pace that a challenge demands. It is a stored format.
    """

    pause_seconds: NotRequired[int]
    """
    How long a player may pause in all, counting the wait before they begin. The default is 60.
    """
    outage_seconds: NotRequired[int]
    """
    For how long at a time they may play on without reaching the service. The default is 15.
    """


class Turn(TypedDict):
    """
    A run after some event.
    """

    run: Hash
    """
    The run id.
    """
    at: int
    """
    How many events have been played.
    """
    head: Hash
    """
    The head after them, to give with the next command.
    """
    player: int | None
    """
    The seat whose view `state` is. Null for the whole state.
    """
    waiting_for: list[int]
    """
    The seats that the run waits for. Another may still have `legal` commands, such as resigning.
    """
    state: Any
    """
    What the player may see.
    """
    legal: list[Any]
    """
    What the player may do, each as `by` and `command`.
    """
    outcome: Any
    """
    How the run ended, once it has. A void run has no outcome.
    """
    scores: list[ExactInteger] | None
    """
    Each player's score, once the run has ended.
    """
    hash: NotRequired[Hash | None]
    """
    The state's hash. It is given only with the whole state, and not with a player's view.
    """


Status: TypeAlias = Literal["open", "ended", "forfeited", "voided"]
"""
Where a run stands.

- `open`: It has not ended.
- `ended`: It was played to its end.
- `forfeited`: The referee ended it against a player.
- `voided`: It counts for nobody: no player was at fault when its time ran out, a player was banned or erased while it was open, or it was open in a backup that was restored.
"""


class Removed(TypedDict):
    """
    The removal of a log.
    """

    cause: str
    """
    `erasure` or `pruning`.
    """
    at: str
    """
    When.
    """


class Described(TypedDict):
    """
    A run, with its clock.
    """

    number: int
    """
    Its place in the order opened, from 1.
    """
    run: Hash
    """
    The run id.
    """
    ruleset: str
    """
    The game.
    """
    rules_version: int
    """
    Its version.
    """
    players: list[str]
    """
    The players, by seat.
    """
    setup: Any
    """
    The setup, unless this build lacks the rules or the log is gone.
    """
    custody: Custody | None
    """
    How this service held the run. Null for a log that was imported or submitted whole, even if
    its header claims custody.
    """
    challenge: str | None
    """
    The header's challenge.
    """
    labels: dict[str, str]
    """
    The header's labels.
    """
    status: Status
    """
    Whether the run is open, and otherwise how it ended.
    """
    forfeit: Any
    """
    The `player` and `reason` of its forfeit.
    """
    rejection: int | None
    """
    The number of the rejected log for which it was forfeited.
    """
    annulled: bool
    """
    Whether an operator has taken its rating changes, its rank and its teams away.
    """
    rated: bool
    """
    Whether it counts for ratings. An attempt at a challenge does not, nor does a game against a bot or by
    invitation, a run that is void or annulled, or one that the service did not hold.
    """
    removed: Removed | None
    """
    Why and when its log was removed, with its setup and labels.
    """
    events: int
    """
    How many events it has.
    """
    head: Hash
    """
    The head after them.
    """
    verdict: str | None
    """
    The verdict, once it has ended.
    """
    assurance: str | None
    """
    How far the verdict can be trusted: `replayed`, `ticketed` or `refereed`.
    """
    unproved: list[Unproved]
    """
    What the verdict has not proved. It holds `outcome` for a record that only states its
    result, and `opponents` if one of those came from a run whose log is gone. It holds `seed_secrecy` for a
    refereed attempt whose draws another attempt could have shown.
    """
    outcome: Any
    """
    The outcome, which the verdict has proved unless `unproved` lists it.
    """
    scores: list[ExactInteger] | None
    """
    Each player's score. A stated result has none.
    """
    opened_at: str
    """
    When it entered the journal.
    """
    accepted_at: str | None
    """
    When the journal stored its end.
    """
    due_at: str | None
    """
    When it is forfeited or voided if nobody acts, while it is open.
    """
    seconds_left: int | None
    """
    The whole seconds until then, for a client whose own clock may be wrong.
    """


class Append(TypedDict):
    """
    A command, and the head that it follows.
    """

    head: Hash
    """
    The head of the last answer. Before the first event it is the run id.
    """
    command: Any
    """
    One of the game's commands.
    """
    by: NotRequired[int | None]
    """
    The seat that gives the command. It can be left out with a player's token, and in a game for
    one player.
    """


class SeenEvent(TypedDict):
    """
    An event, as far as the caller may see it.
    """

    at: int
    """
    Its number, from 1.
    """
    by: Any
    """
    Who acted: a seat, or `"referee"`.
    """
    head: Hash
    """
    The head after it.
    """
    command: NotRequired[Any]
    """
    The command. While the run's log is withheld, only the viewer's own commands are given.
    """
    forfeit: NotRequired[Any]
    """
    The `player` and `reason` of a forfeit.
    """


class Progress(TypedDict):
    """
    How far a ticket has been played.
    """

    events: int
    """
    How many events the log has so far.
    """
    head: Hash
    """
    The head after them.
    """


class StoredProgress(TypedDict):
    """
    A head that the service has stored.
    """

    received_at: str
    """
    When it first came.
    """


class Suggestion(TypedDict):
    """
    A bot's command, ready to be posted as an event.
    """

    head: Hash
    """
    The head that it follows.
    """
    by: int
    """
    The seat.
    """
    command: Any
    """
    The command.
    """


ReceiptStatus: TypeAlias = Literal["valid", "annulled"]
"""
Whether a result counts.
"""


class BrowserRules(TypedDict):
    """
    The rules of the run's own version, as either `script` or `wasm`.
    """

    header: Any
    """
    The first line of the text log, which holds the seed.
    """
    script: str | None
    """
    The `playback.js` of a JavaScript module.
    """
    wasm: str | None
    """
    The core WebAssembly of a Rust module, in base64.
    """


class EffectFrame(TypedDict):
    """
    One effect, and the state after it if the game gives one.
    """

    effect: Any
    """
    The game's own object, with a `kind`.
    """
    text: str
    """
    The effect in words.
    """
    frame: NotRequired[list[Any] | None]
    """
    A JSON Patch from the previous frame of this event, or from null. Without one, the state to
    show is the one after the event.
    """


class Evidence(TypedDict):
    """
    A log that was turned down. If its run is not in the journal, the ruleset and players are read
    from the log itself, and so are not to be trusted.
    """

    number: int
    """
    Its place among the rejections, from 1.
    """
    run: Hash | None
    """
    The run of the token that submitted it, or else the run id in its header, if it has one.
    """
    submitted_by: str | None
    """
    The player whose token submitted it. Null for the backend's key, and for an import.
    """
    ruleset: str | None
    """
    The game. Null if no header can be read.
    """
    players: list[str]
    """
    The players, by seat.
    """
    verdict: str
    """
    The verdict that it was given.
    """
    at: int | None
    """
    The event at fault.
    """
    code: str | None
    """
    A stable word for the cause.
    """
    message: str | None
    """
    The cause, for people.
    """
    kept: bool
    """
    Whether its bytes fitted in the quotas. Without them it has no replay.
    """
    erased: bool
    """
    Whether it went with a player's erasure, which leaves only its verdict and code.
    """
    rejected_at: str
    """
    When it was turned down.
    """


class Games(TypedDict):
    """
    The games of this build, and those that the journal stores.
    """

    rulesets: list[str]
    """
    Their names, whether or not the operator allows new runs of them.
    """


class PlayerCount(TypedDict):
    min: int
    max: int


class PlayerCount2(TypedDict):
    """
    The fewest and the most players.
    """

    min: int
    max: int


class StoredGame(TypedDict):
    """
    A game that the journal stores.
    """

    ruleset: str
    """
    Its name.
    """
    rules_version: int
    """
    Its version.
    """
    content: Hash
    """
    The hash of its file, which a log's header pins.
    """
    players: PlayerCount2
    """
    How many players a run may have.
    """
    summary: str
    """
    One line on what it is.
    """
    bytes: int
    """
    The size of its file.
    """


class Grant(TypedDict):
    """
    A pass to issue.
    """

    player: str
    """
    The name under which its runs are played.
    """
    ruleset: NotRequired[str | None]
    """
    A game for one player or for two.
    """
    challenge: NotRequired[str | None]
    """
    A challenge, in place of `ruleset`. The pass then opens attempts at it, and no other run.
    """
    life_seconds: NotRequired[int | None]
    """
    How long it opens runs. The default is a day. It is cut to the longest life that the operator allows.
    """
    reason: NotRequired[str | None]
    """
    Why. Only a pass that has a reason is listed in the audit trail.
    """


Issued = TypedDict(
    "Issued",
    {
        "id": str,
        "pass": str,
        "link": str,
        "expires_at": str,
    },
)


Bearer: TypeAlias = Literal["backend", "pass", "player"]
"""
A kind of token.
"""


Role: TypeAlias = Literal["admin", "backend", "moderator", "viewer"]
"""
What a key may do. The order of the variants is part of the stored format.

- `admin`: Everything. Only this role reaches backups and live seeds.
- `backend`: Reads, and opens, plays and submits runs.
- `moderator`: Reads, annuls and bans.
- `viewer`: Reads, and changes nothing.
"""


class Key(TypedDict):
    """
    Who holds a key, as the audit trail names them. It is a stored format.
    """

    id: str
    """
    What the key is revoked by.
    """
    name: str
    """
    Whose it is.
    """
    role: Role
    """
    What it may do.
    """


class OpenSeat(TypedDict):
    """
    A player's place in a run.
    """

    run: Hash
    """
    The run id.
    """
    seat: int
    """
    The player's seat.
    """
    token: str
    """
    Their token for it.
    """


class InvitationLink(TypedDict):
    """
    An invitation as its host has it.
    """

    code: str
    """
    Whoever has it can accept the invitation.
    """
    link: str
    """
    A link to the service's page with that code. It uses the host that the request was sent to.
    """
    expires_at: str
    """
    When it ends: after a day, or with the pass.
    """


class BanInfo(TypedDict):
    """
    A ban that is in force.
    """

    since: str
    """
    When it began.
    """
    expires_at: str | None
    """
    When it ends, if it does.
    """


class Ladder(TypedDict):
    """
    A player's place on one ladder.
    """

    ruleset: str
    """
    The game.
    """
    custody: Custody
    """
    The kind of run.
    """
    season: int
    """
    The present season, from 1.
    """
    rating: int
    """
    What they began the season with, plus the change from each of its runs. It can be negative.
    """
    rank: int | None
    """
    One more than the number of players with a higher rating. Null if they are not on the ladder.
    """
    league: str
    """
    From `bronze` to `diamond`.
    """
    finished: int
    """
    Runs of this season that they saw to the end.
    """
    abandoned: int
    """
    Runs of this season that they abandoned or forfeited.
    """
    open: int
    """
    Runs that have not ended, attempts at challenges included.
    """


Difficulty: TypeAlias = Literal["easy", "normal", "hard"]
"""
How well a bot plays. The order of the variants is part of the journal's format.

- `easy`: A beginner can beat it.
- `normal`: The game's own [`bot`](Game::bot).
- `hard`: The strongest that answers without a noticeable wait.
"""


class BotGame(TypedDict):
    """
    The game to play.
    """

    run: Hash
    """
    The run id.
    """
    seat: int
    """
    The player's seat.
    """
    token: str
    """
    Their token for it.
    """
    resumed: bool
    """
    Whether it is a run that the player had open already. No other has then been opened.
    """


class Queued(TypedDict):
    """
    Whether a player has a game.
    """

    open: OpenSeat | None
    """
    Their open run, or null while they have none.
    """


class NewInvitation(TypedDict):
    """
    An invitation to make.
    """

    seat: NotRequired[int | None]
    """
    The host's seat. By default it is drawn.
    """
    setup: NotRequired[Any]
    """
    The game's setup.
    """


class Withdrawn(TypedDict):
    """
    What is left after a withdrawal.
    """

    open: OpenSeat | None
    """
    The player's open run, as when the invitation had been accepted already.
    """


InvitationStatus: TypeAlias = Literal["open", "accepted"]


Seeds: TypeAlias = Literal["shared", "per_attempt"]
"""
Whether all attempts have the same seed, or each has its own.
"""


Repeat: TypeAlias = Literal["daily", "weekly"]
"""
How often a series opens.
"""


ChallengeStatus: TypeAlias = Literal["scheduled", "open", "closed"]
"""
Whether a challenge takes attempts.
"""


Seed: TypeAlias = str


class Entry(TypedDict):
    """
    A player's best attempt.
    """

    rank: int
    """
    From 1.
    """
    player: str
    """
    The player.
    """
    score: ExactInteger
    """
    The score, as found by playing the log again.
    """
    run: Hash
    """
    The run id.
    """
    ended_at: str
    """
    When it ended.
    """
    identical: bool
    """
    Whether an earlier attempt of another player has the same seed and exactly the same commands. That alone
    accuses nobody, since the line may be obvious.
    """
    similarity: float | None
    """
    How much of its rare states it shares with the nearest earlier attempt of another player, from 0 to 1. Null
    until it has been compared, and if attempts have seeds of their own.
    """
    copy_of: Hash | None
    """
    That attempt, if this one seems to be a copy of it and no moderator has dismissed the flag.
    """


class LadderEntry(TypedDict):
    """
    A player on a ladder.
    """

    rank: int
    """
    One more than the number of players with a higher rating.
    """
    player: str
    """
    The player.
    """
    rating: int
    """
    Their rating, which can be negative.
    """
    league: str
    """
    From `bronze` to `diamond`.
    """
    finished: int
    """
    Runs of this season that they saw to the end.
    """
    abandoned: int
    """
    Runs of this season that they abandoned or forfeited.
    """


class Season(TypedDict):
    """
    A season.
    """

    season: int
    """
    Its number, from 1.
    """
    started_at: str | None
    """
    Null for the first.
    """
    ended_at: str | None
    """
    Null for the present one.
    """
    keep_percent: int | None
    """
    How much of each rating's distance from 1000 it took over. Null for the first.
    """


class EndSeason(TypedDict):
    """
    The end of a season, and the start of the next.
    """

    season: int
    """
    The season to end, which must be the present one. Repeating the request then ends no second season.
    """
    keep_percent: NotRequired[int | None]
    """
    How much of each rating's distance from 1000 the next season takes over. The default is 0, a reset.
    """
    reason: NotRequired[str | None]
    """
    Why, for the audit trail.
    """


class Annul(TypedDict):
    """
    An annulment.
    """

    reason: str
    """
    Why, for the audit trail.
    """
    preview: NotRequired[bool]
    """
    With `true`, say what would change, and change nothing.
    """


class ChangedRating(TypedDict):
    """
    A rating before and after.
    """

    player: str
    ruleset: str
    custody: Custody
    season: int
    before: int
    after: int


class ChangedScore(TypedDict):
    """
    A player's best score before and after. It is null if they have none.
    """

    player: str
    challenge: str
    before: ExactInteger | None
    after: ExactInteger | None


class NewBan(TypedDict):
    """
    A ban. It takes the place of any earlier one.
    """

    reason: str
    """
    Why, for the audit trail.
    """
    expires_at: NotRequired[str | None]
    """
    When it ends, as RFC 3339. By default it lasts until it is lifted.
    """
    duration_seconds: NotRequired[int | None]
    """
    How long it lasts, as an alternative to `expires_at`.
    """
    annul_since: NotRequired[str | None]
    """
    Also annul their runs that ended at this time or later. A date stands for its start in UTC.
    """
    preview: NotRequired[bool]
    """
    With `true`, say what would change, and change nothing.
    """


class Banned(TypedDict):
    """
    What a ban does.
    """

    player: str
    """
    The player.
    """
    ban: BanInfo
    """
    The ban.
    """
    ended: list[Hash]
    """
    Their open runs, which are voided.
    """
    preview: bool
    """
    Whether nothing has been changed yet.
    """
    runs: list[Hash]
    """
    The runs. One that was as it is asked to be already is not among them.
    """
    ratings: list[ChangedRating]
    """
    The ratings that change.
    """
    scores: list[ChangedScore]
    """
    The places on challenges' leaderboards that change.
    """


class Lifted(TypedDict):
    """
    A player who is not banned.
    """

    player: str
    """
    The player.
    """
    was_banned: bool
    """
    Whether they were until now.
    """


class Action(TypedDict):
    """
    Something that an operator, or the service itself, has done.
    """

    number: int
    """
    Its place in the audit trail, from 1.
    """
    action: str
    """
    What was done, such as `annul`, `undo_annul`, `ban`, `lift_ban`, `erase`, `prune` or `end_season`.
    """
    at: str
    """
    When.
    """
    by: Key
    """
    Whose key did it.
    """
    reason: str | None
    """
    Why. Null if no reason was given, or if it has been erased.
    """
    player: str | None
    """
    The player whom it is about.
    """
    run: Hash | None
    """
    The run that it is about.
    """
    details: Any
    """
    More about it, depending on `action`.
    """


FlagReason: TypeAlias = Literal["copy", "win_trading", "timing", "bot", "similar_name"]
"""
Why a flag is raised. The order of the variants is part of the stored format.

- `copy`: An attempt passes through the rare states of an earlier one.
- `win_trading`: One player wins again and again against the same other.
- `timing`: Commands or inputs come faster or more evenly than a person's.
- `bot`: A player gives the commands of the game's own bot.
- `similar_name`: A name looks like an earlier one.
"""


FlagStatus: TypeAlias = Literal["open", "dismissed", "annulled", "banned", "withdrawn"]
"""
What has become of a flag. The order of the variants is part of the stored format.

- `open`: It waits for a moderator.
- `dismissed`: A moderator has found nothing wrong.
- `annulled`: Its run has been annulled.
- `banned`: Its player has been banned.
- `withdrawn`: The service has taken it back, because later attempts show that the line is common, or a player was erased.
"""


class Reason(TypedDict):
    """
    The query of a `DELETE`, or the body of a `POST` that needs nothing else.
    """

    reason: NotRequired[str | None]
    """
    Why, for the audit trail.
    """


class Erased(TypedDict):
    """
    What an erasure has taken.
    """

    erased_at: str
    """
    When.
    """
    runs: int
    """
    How many runs have lost their logs.
    """
    rejections: int
    """
    How many rejected logs are gone.
    """


class WithLog(TypedDict):
    """
    A run or a rejection, with its log. Both forms are null if the log is gone, or holds a seed that is still secret.
    """

    number: int
    """
    Its place in the order opened, from 1.
    """
    run: Hash
    """
    The run id.
    """
    ruleset: str
    """
    The game.
    """
    rules_version: int
    """
    Its version.
    """
    players: list[str]
    """
    The players, by seat.
    """
    setup: Any
    """
    The setup, unless this build lacks the rules or the log is gone.
    """
    custody: Custody | None
    """
    How this service held the run. Null for a log that was imported or submitted whole, even if
    its header claims custody.
    """
    challenge: str | None
    """
    The header's challenge.
    """
    labels: dict[str, str]
    """
    The header's labels.
    """
    status: Status
    """
    Whether the run is open, and otherwise how it ended.
    """
    forfeit: Any
    """
    The `player` and `reason` of its forfeit.
    """
    rejection: int | None
    """
    The number of the rejected log for which it was forfeited.
    """
    annulled: bool
    """
    Whether an operator has taken its rating changes, its rank and its teams away.
    """
    rated: bool
    """
    Whether it counts for ratings. An attempt at a challenge does not, nor does a game against a bot or by
    invitation, a run that is void or annulled, or one that the service did not hold.
    """
    removed: Removed | None
    """
    Why and when its log was removed, with its setup and labels.
    """
    events: int
    """
    How many events it has.
    """
    head: Hash
    """
    The head after them.
    """
    verdict: str | None
    """
    The verdict, once it has ended.
    """
    assurance: str | None
    """
    How far the verdict can be trusted: `replayed`, `ticketed` or `refereed`.
    """
    unproved: list[Unproved]
    """
    What the verdict has not proved. It holds `outcome` for a record that only states its
    result, and `opponents` if one of those came from a run whose log is gone. It holds `seed_secrecy` for a
    refereed attempt whose draws another attempt could have shown.
    """
    outcome: Any
    """
    The outcome, which the verdict has proved unless `unproved` lists it.
    """
    scores: list[ExactInteger] | None
    """
    Each player's score. A stated result has none.
    """
    opened_at: str
    """
    When it entered the journal.
    """
    accepted_at: str | None
    """
    When the journal stored its end.
    """
    log: str | None
    """
    The log as text.
    """
    log_hex: str | None
    """
    The log's bytes in hex, if it has no text.
    """


class WithLog2(TypedDict):
    """
    A run or a rejection, with its log. Both forms are null if the log is gone, or holds a seed that is still secret.
    """

    number: int
    """
    Its place among the rejections, from 1.
    """
    run: Hash | None
    """
    The run of the token that submitted it, or else the run id in its header, if it has one.
    """
    submitted_by: str | None
    """
    The player whose token submitted it. Null for the backend's key, and for an import.
    """
    ruleset: str | None
    """
    The game. Null if no header can be read.
    """
    players: list[str]
    """
    The players, by seat.
    """
    verdict: str
    """
    The verdict that it was given.
    """
    at: int | None
    """
    The event at fault.
    """
    code: str | None
    """
    A stable word for the cause.
    """
    message: str | None
    """
    The cause, for people.
    """
    kept: bool
    """
    Whether its bytes fitted in the quotas. Without them it has no replay.
    """
    erased: bool
    """
    Whether it went with a player's erasure, which leaves only its verdict and code.
    """
    rejected_at: str
    """
    When it was turned down.
    """
    log: str | None
    """
    The log as text.
    """
    log_hex: str | None
    """
    The log's bytes in hex, if it has no text.
    """


class PassInfo(TypedDict):
    """
    A pass, without its token.
    """

    id: str
    """
    What it is revoked by.
    """
    ruleset: str
    """
    The game.
    """
    challenge: str | None
    """
    The challenge that it enters, if it is for one.
    """
    issued_by: Key
    """
    The key that issued it.
    """
    expires_at: str
    """
    When it ends.
    """
    revoked: bool
    """
    Whether it has been revoked: by itself, with that key, by a ban or by a restore.
    """


class Erasure(TypedDict):
    """
    One erasure.
    """

    erased_at: str
    """
    When it was done.
    """
    person: NotRequired[str | None]
    """
    The random id that the journal had for the player. Null if they were named only in evidence.
    """
    rejections: list[Hash]
    """
    The digests of the rejected logs that it took.
    """


class Reapply(TypedDict):
    """
    Erasures to apply again.
    """

    erasures: list[Erasure]
    """
    As an earlier list gave them.
    """
    reason: NotRequired[str | None]
    """
    Why, for the audit trail.
    """


class Reapplied(TypedDict):
    """
    What became of them.
    """

    applied: int
    """
    How many found something to erase.
    """
    skipped: int
    """
    How many did not, because they are applied already or their player came after the backup.
    """


class Prune(TypedDict):
    """
    Which logs to drop. Give one of the first two fields.
    """

    older_than_days: NotRequired[int | None]
    """
    Those of runs that ended more than this many days ago.
    """
    before: NotRequired[str | None]
    """
    Those of runs that ended before this time. A date stands for its start in UTC.
    """
    reason: NotRequired[str | None]
    """
    Why, for the audit trail.
    """
    preview: NotRequired[bool]
    """
    With `true`, count them, and change nothing.
    """


class Pruned(TypedDict):
    """
    What a pruning drops.
    """

    preview: bool
    """
    Whether nothing has been dropped yet.
    """
    runs: int
    """
    How many logs.
    """
    log_bytes: int
    """
    Their size as binary logs.
    """


class NewKey(TypedDict):
    """
    A key to make.
    """

    name: str
    """
    Whose it is. The audit trail keeps this for good.
    """
    role: Role
    """
    What it may do.
    """
    reason: NotRequired[str | None]
    """
    Why, for the audit trail.
    """


class CreatedKey(TypedDict):
    """
    A key that has just been made.
    """

    id: str
    """
    What the key is revoked by.
    """
    name: str
    """
    Whose it is.
    """
    role: Role
    """
    What it may do.
    """
    created_at: str | None
    """
    When it was made. Null for the key that the service is started with.
    """
    revoked_at: str | None
    """
    When it was revoked.
    """
    suspended: bool
    """
    Whether a restore has suspended it, so that it works only once it is resumed.
    """
    key: str
    """
    The bearer token. It is shown only this once.
    """


class KeyInfo(TypedDict):
    """
    A key, without its secret.
    """

    id: str
    """
    What the key is revoked by.
    """
    name: str
    """
    Whose it is.
    """
    role: Role
    """
    What it may do.
    """
    created_at: str | None
    """
    When it was made. Null for the key that the service is started with.
    """
    revoked_at: str | None
    """
    When it was revoked.
    """
    suspended: bool
    """
    Whether a restore has suspended it, so that it works only once it is resumed.
    """


class Passes(TypedDict):
    """
    A player's passes that have not expired.
    """

    passes: list[PassInfo]
    """
    The next to expire first.
    """


class RevokedPass(TypedDict):
    """
    A pass that has been revoked.
    """

    id: str
    """
    Its id.
    """
    revoked: bool
    """
    Always true.
    """


class NewToken(TypedDict):
    """
    A token that has been issued again.
    """

    token: str
    """
    The seat's only good token from now on.
    """


class RevokedToken(TypedDict):
    """
    A token that has been revoked.
    """

    revoked: bool
    """
    Always true.
    """


EventType: TypeAlias = Literal[
    "run.ended",
    "log.rejected",
    "run.annulled",
    "run.reinstated",
    "player.banned",
    "player.unbanned",
    "player.erased",
    "season.ended",
    "flag.raised",
]
"""
The `type` of a delivery. The order of the variants is part of the stored format.
"""


class CreatedWebhook(TypedDict):
    """
    A webhook that has just been added.
    """

    id: str
    """
    What it is deleted by.
    """
    url: str
    """
    Where it posts.
    """
    events: list[EventType] | None
    """
    The types that it delivers. Null for all.
    """
    created_at: str
    """
    When it was added.
    """
    paused: bool
    """
    Whether it waits to be resumed, after a restore or an answer of 410.
    """
    delivered: int
    """
    How many entries its endpoint has taken.
    """
    pending: int
    """
    How many entries of the feed it has yet to deliver or pass over.
    """
    last_error: str | None
    """
    Why the last try failed, if it did.
    """
    next_try_at: str | None
    """
    When it tries again after that.
    """
    secret: str
    """
    What its signatures are checked with. It is shown only this once.
    """


class Webhook(TypedDict):
    """
    A webhook, without its secret.
    """

    id: str
    """
    What it is deleted by.
    """
    url: str
    """
    Where it posts.
    """
    events: list[EventType] | None
    """
    The types that it delivers. Null for all.
    """
    created_at: str
    """
    When it was added.
    """
    paused: bool
    """
    Whether it waits to be resumed, after a restore or an answer of 410.
    """
    delivered: int
    """
    How many entries its endpoint has taken.
    """
    pending: int
    """
    How many entries of the feed it has yet to deliver or pass over.
    """
    last_error: str | None
    """
    Why the last try failed, if it did.
    """
    next_try_at: str | None
    """
    When it tries again after that.
    """


class Health(TypedDict):
    """
    A service that takes writes.
    """

    status: str
    """
    Always `ok`.
    """
    commit: int
    """
    The journal's newest commit.
    """
    head: Hash
    """
    Its hash, which `journal check --expect` takes.
    """


class Problem(TypedDict):
    """
    Why a request is not carried out.
    """

    type: str
    """
    Always `about:blank`: `code` tells the problems apart.
    """
    title: str
    """
    The name of the status.
    """
    status: int
    """
    The HTTP status.
    """
    code: str
    """
    A stable word for the cause.
    """
    detail: str
    """
    The cause, for people.
    """
    head: NotRequired[Hash | None]
    """
    With `stale_head`, the head that the run has.
    """


class FeedEntryAction(Action):
    kind: Literal["action"]


class FeedEntryRejection(TypedDict):
    kind: Literal["rejection"]
    number: int
    run: Hash | None
    submitted_by: str | None
    verdict: str
    at: int | None
    code: str | None
    message: str | None
    rejected_at: str


class GetRunsParametersQuery(TypedDict):
    ruleset: NotRequired[str]
    """
    Only those of this ruleset.
    """
    player: NotRequired[str]
    """
    Only those with this player.
    """
    verdict: NotRequired[
        Literal[
            "verified",
            "stated",
            "tampered",
            "illegal_setup",
            "illegal_command",
            "diverged",
            "false_claim",
            "incomplete",
            "unauthorized",
            "unsupported",
            "malformed",
            "engine_fault",
        ]
    ]
    """
    The judgement of a log. A mismatch is not always a cheat, so each cause has its own word.

    - `verified`: Every command is legal, every hash matches, the game ended, and the claim is its outcome.
    - `stated`: An imported record whose moves are legal, but whose result, such as a resignation, does not follow from them.
    - `tampered`: The records do not hash to the sealed head and count.
    - `illegal_setup`: The rules refuse the header's setup.
    - `illegal_command`: The rules refuse an event.
    - `diverged`: The chain is whole, but a recorded state is not the one that the rules reach.
    - `false_claim`: The play is legal, but the claim is not its outcome.
    - `incomplete`: Legal so far, but cut short or not played to its end.
    - `unauthorized`: It breaks custody, or lacks the assurance or receipt that is required.
    - `unsupported`: It needs a format, ruleset, version or content that this build lacks.
    - `malformed`: It cannot be read as a log, or is past a limit.
    - `engine_fault`: The rules panicked.
    """
    status: NotRequired[Literal["open", "ended", "forfeited", "voided", "annulled"]]
    """
    Only runs with this status, or only those that are `annulled`.
    """
    challenge: NotRequired[str]
    """
    Only attempts at this challenge. The id of a series stands for its newest occurrence.
    """
    order: NotRequired[Literal["oldest", "newest"]]
    """
    Which come first. The default is `oldest`.
    """
    cursor: NotRequired[str]
    """
    The `next` of the page before.
    """
    limit: NotRequired[int]
    """
    The most on a page. The default is 50.
    """


GetRunsIdEventsParametersQuery = TypedDict(
    "GetRunsIdEventsParametersQuery",
    {
        "after": NotRequired[int],
        "wait": NotRequired[int],
        "as": NotRequired[int],
    },
)


GetRunsIdStateParametersQuery = TypedDict(
    "GetRunsIdStateParametersQuery",
    {
        "at": NotRequired[int],
        "as": NotRequired[int],
    },
)


GetRunsIdBotParametersQuery = TypedDict(
    "GetRunsIdBotParametersQuery",
    {
        "as": NotRequired[int],
        "difficulty": NotRequired[Literal["easy", "normal", "hard"]],
    },
)


class GetRunsIdLogParametersQuery(TypedDict):
    format: NotRequired[Literal["jsonl", "rpl"]]
    """
    The default is `jsonl`.
    """


GetRunsIdReplayParametersQuery = TypedDict(
    "GetRunsIdReplayParametersQuery",
    {
        "as": NotRequired[int],
        "from": NotRequired[int],
    },
)


class GetRejectionsParametersQuery(TypedDict):
    ruleset: NotRequired[str]
    """
    Only those of this ruleset.
    """
    player: NotRequired[str]
    """
    Only those with this player.
    """
    verdict: NotRequired[
        Literal[
            "verified",
            "stated",
            "tampered",
            "illegal_setup",
            "illegal_command",
            "diverged",
            "false_claim",
            "incomplete",
            "unauthorized",
            "unsupported",
            "malformed",
            "engine_fault",
        ]
    ]
    """
    The judgement of a log. A mismatch is not always a cheat, so each cause has its own word.

    - `verified`: Every command is legal, every hash matches, the game ended, and the claim is its outcome.
    - `stated`: An imported record whose moves are legal, but whose result, such as a resignation, does not follow from them.
    - `tampered`: The records do not hash to the sealed head and count.
    - `illegal_setup`: The rules refuse the header's setup.
    - `illegal_command`: The rules refuse an event.
    - `diverged`: The chain is whole, but a recorded state is not the one that the rules reach.
    - `false_claim`: The play is legal, but the claim is not its outcome.
    - `incomplete`: Legal so far, but cut short or not played to its end.
    - `unauthorized`: It breaks custody, or lacks the assurance or receipt that is required.
    - `unsupported`: It needs a format, ruleset, version or content that this build lacks.
    - `malformed`: It cannot be read as a log, or is past a limit.
    - `engine_fault`: The rules panicked.
    """
    status: NotRequired[Literal["open", "ended", "forfeited", "voided", "annulled"]]
    """
    Only runs with this status, or only those that are `annulled`.
    """
    challenge: NotRequired[str]
    """
    Only attempts at this challenge. The id of a series stands for its newest occurrence.
    """
    order: NotRequired[Literal["oldest", "newest"]]
    """
    Which come first. The default is `oldest`.
    """
    cursor: NotRequired[str]
    """
    The `next` of the page before.
    """
    limit: NotRequired[int]
    """
    The most on a page. The default is 50.
    """


class DeletePlayersNameParametersQuery(TypedDict):
    reason: NotRequired[str]
    """
    Why, for the audit trail.
    """


class GetChallengesParametersQuery(TypedDict):
    status: NotRequired[Literal["scheduled", "open", "closed"]]
    """
    Only those with this status.
    """
    ruleset: NotRequired[str]
    """
    Only those of this game.
    """
    series: NotRequired[str]
    """
    Only the occurrences of this series.
    """
    cursor: NotRequired[str]
    """
    The `next` of the page before.
    """
    limit: NotRequired[int]
    """
    The most on a page. The default is 50.
    """


class DeleteChallengesIdRepeatParametersQuery(TypedDict):
    reason: NotRequired[str]
    """
    Why, for the audit trail.
    """


class GetChallengesIdLeaderboardParametersQuery(TypedDict):
    player: NotRequired[str]
    """
    Give this player's entry and those around it, and not a page. Unless the challenge is public, a player may name
    only themselves.
    """
    around: NotRequired[int]
    """
    How many entries to give on each side of `player`, or of the player of the token or pass. The default is 5.
    """
    cursor: NotRequired[str]
    """
    The `next` of the page before.
    """
    limit: NotRequired[int]
    """
    The size of the page. The default is 50.
    """


class GetLaddersRulesetParametersQuery(TypedDict):
    custody: NotRequired[Literal["ticketed", "refereed"]]
    """
    How a service holds a run. The order of the variants is part of the format.

    - `ticketed`: The service issues the seed, the player plays offline, and the service accepts one log for that seed.
    - `refereed`: The service keeps the seed secret, and takes each command as it is played.
    """
    season: NotRequired[int]
    """
    The default is the present one. An earlier one gives its final table.
    """
    player: NotRequired[str]
    """
    Give this player's entry and those around it, and not a page.
    """
    around: NotRequired[int]
    """
    With `player`, how many entries to give on each side. The default is 5.
    """
    cursor: NotRequired[str]
    """
    The `next` of the page before.
    """
    limit: NotRequired[int]
    """
    The size of the page. The default is 50.
    """


class DeleteRunsIdAnnulParametersQuery(TypedDict):
    reason: NotRequired[str]
    """
    Why, for the audit trail.
    """


class DeletePlayersNameBanParametersQuery(TypedDict):
    reason: NotRequired[str]
    """
    Why, for the audit trail.
    """


class GetAuditParametersQuery(TypedDict):
    player: NotRequired[str]
    """
    Only those about this player, or about a run of theirs.
    """
    run: NotRequired[str]
    """
    Only those about the run whose id begins with this.
    """
    action: NotRequired[str]
    """
    Only those with this `action`.
    """
    order: NotRequired[Literal["oldest", "newest"]]
    """
    Which come first. The default is `oldest`.
    """
    cursor: NotRequired[str]
    """
    The `next` of the page before.
    """
    limit: NotRequired[int]
    """
    The most on a page. The default is 50.
    """


class GetFlagsParametersQuery(TypedDict):
    status: NotRequired[Literal["open", "closed"]]
    """
    The default is `open`.
    """
    reason: NotRequired[Literal["copy", "win_trading", "timing", "bot", "similar_name"]]
    """
    Why a flag is raised. The order of the variants is part of the stored format.

    - `copy`: An attempt passes through the rare states of an earlier one.
    - `win_trading`: One player wins again and again against the same other.
    - `timing`: Commands or inputs come faster or more evenly than a person's.
    - `bot`: A player gives the commands of the game's own bot.
    - `similar_name`: A name looks like an earlier one.
    """
    player: NotRequired[str]
    """
    Only those that name this player, on either side.
    """
    order: NotRequired[Literal["oldest", "newest"]]
    """
    Which come first. The default is `oldest`.
    """
    cursor: NotRequired[str]
    """
    The `next` of the page before.
    """
    limit: NotRequired[int]
    """
    The most on a page. The default is 50.
    """


class GetPlayersNameExportParametersQuery(TypedDict):
    reason: NotRequired[str]
    """
    Why, for the audit trail.
    """


class DeleteKeysIdParametersQuery(TypedDict):
    reason: NotRequired[str]
    """
    Why, for the audit trail.
    """


class DeletePassesIdParametersQuery(TypedDict):
    reason: NotRequired[str]
    """
    Why, for the audit trail.
    """


class DeleteRunsIdTokensSeatParametersQuery(TypedDict):
    reason: NotRequired[str]
    """
    Why, for the audit trail.
    """


class DeleteWebhooksIdParametersQuery(TypedDict):
    reason: NotRequired[str]
    """
    Why, for the audit trail.
    """


class GetFeedParametersQuery(TypedDict):
    after: NotRequired[str]
    """
    Begin after the event with this id, or this number. `Last-Event-ID` takes its place. The default is 0.
    """
    follow: NotRequired[bool]
    """
    With `false`, end at the newest verdict and do not wait for more.
    """


class GetBackupParametersQuery(TypedDict):
    since: NotRequired[int]
    """
    Only the commits after this one.
    """


class Report(TypedDict):
    """
    A verdict with its grounds. A field is `None` where the judgement did not get far enough.
    """

    run: Hash | None
    """
    The run id.
    """
    ruleset: str | None
    """
    The ruleset's name.
    """
    rules_version: int | None
    """
    The ruleset's version.
    """
    players: list[str]
    """
    The header's players.
    """
    setup: Any
    """
    The header's setup.
    """
    verdict: Verdict
    """
    The judgement.
    """
    assurance: Assurance
    """
    What is proved about how the run was played.
    """
    pace: NotRequired[Pace | None]
    """
    For a paced ticket, once its custody is proved.
    """
    unproved: list[Unproved]
    """
    What the log says of itself without proof.
    """
    events: int | None
    """
    How many whole events the log has.
    """
    head: Hash | None
    """
    The hash of those events, computed and not read from the seal.
    """
    outcome: Any
    """
    The outcome that the rules reach. Never the claim. A void run has none.
    """
    scores: list[ExactInteger] | None
    """
    Each player's score, from that outcome. A stated result has none.
    """
    at: int | None
    """
    The event at fault, from 1.
    """
    code: str | None
    """
    A stable word for the cause of a failure.
    """
    message: str | None
    """
    The cause of a failure, or why the log has no scores, for people.
    """
    fields: list[str]
    """
    The paths in which a false claim differs from the outcome.
    """
    challenge: str | None
    """
    The header's challenge.
    """
    labels: dict[str, str]
    """
    The header's labels.
    """


class Open(TypedDict):
    """
    A run to open: of a `ruleset` in some `custody`, or an attempt at a `challenge`.
    """

    players: list[str]
    """
    Opaque ids, by seat.
    """
    ruleset: NotRequired[str | None]
    """
    The game.
    """
    rules_version: NotRequired[int | None]
    """
    Its version. The default is the newest that the operator allows.
    """
    custody: NotRequired[Custody | None]
    """
    How the service holds the run.
    """
    setup: NotRequired[Any]
    """
    The game's setup. If it has a field for a rating, the service overwrites that with the real
    one.
    """
    challenge: NotRequired[str | None]
    """
    The id of a challenge, which fixes the four fields above. That of a series stands for its newest occurrence.
    """
    deadline_seconds: NotRequired[int | None]
    """
    For a ticket, how long it is valid. For a refereed run, the time allowed for each command.
    The default is the operator's.
    """
    life_seconds: NotRequired[int | None]
    """
    How long the run may last. The default is the operator's.
    """
    paced: NotRequired[bool | None]
    """
    Whether a ticket is paced, so that its client posts its progress. The default is true for a real-time game.
    """
    labels: NotRequired[dict[str, str]]
    """
    Free text for the header.
    """
    resume: NotRequired[bool]
    """
    With a pass: if the player has a run open, answer with that one, and open no other.
    """


class Opened(TypedDict):
    """
    A run that is open.
    """

    run: Hash
    """
    The run id. It is also the head before the first event. Being the hash of the header, it
    commits the service to the seed.
    """
    custody: Custody | None
    """
    How the service holds it.
    """
    paced: bool
    """
    Whether it is a paced ticket.
    """
    pace: Demand | None
    """
    The pace that its challenge demands, if any, so that a game can warn a player who pauses.
    """
    tokens: list[str]
    """
    Each player's token, by seat. A ticket for several players has none, since only the backend submits it.
    """
    ratings: list[int]
    """
    Each player's rating as the run opens, as the rules take it: a negative one counts as 0.
    """
    header: Any
    """
    A ticket: the first line of the text log. Null for a refereed run, whose seed is withheld.
    """
    expires_at: str | None
    """
    When the run is forfeited if it has not ended.
    """
    deadline_seconds: int | None
    """
    The time for each command of a refereed run, if it has a limit.
    """
    turns: list[Turn]
    """
    For a refereed run, each seat's first view. Give each player their own alone.
    """
    resumed: bool
    """
    Whether `resume` has found this run open. Its present state is then at `GET /v1/runs/{id}/state`.
    """


class Summary(TypedDict):
    """
    A run in the journal.
    """

    number: int
    """
    Its place in the order opened, from 1.
    """
    run: Hash
    """
    The run id.
    """
    ruleset: str
    """
    The game.
    """
    rules_version: int
    """
    Its version.
    """
    players: list[str]
    """
    The players, by seat.
    """
    setup: Any
    """
    The setup, unless this build lacks the rules or the log is gone.
    """
    custody: Custody | None
    """
    How this service held the run. Null for a log that was imported or submitted whole, even if
    its header claims custody.
    """
    challenge: str | None
    """
    The header's challenge.
    """
    labels: dict[str, str]
    """
    The header's labels.
    """
    status: Status
    """
    Whether the run is open, and otherwise how it ended.
    """
    forfeit: Any
    """
    The `player` and `reason` of its forfeit.
    """
    rejection: int | None
    """
    The number of the rejected log for which it was forfeited.
    """
    annulled: bool
    """
    Whether an operator has taken its rating changes, its rank and its teams away.
    """
    rated: bool
    """
    Whether it counts for ratings. An attempt at a challenge does not, nor does a game against a bot or by
    invitation, a run that is void or annulled, or one that the service did not hold.
    """
    removed: Removed | None
    """
    Why and when its log was removed, with its setup and labels.
    """
    events: int
    """
    How many events it has.
    """
    head: Hash
    """
    The head after them.
    """
    verdict: str | None
    """
    The verdict, once it has ended.
    """
    assurance: str | None
    """
    How far the verdict can be trusted: `replayed`, `ticketed` or `refereed`.
    """
    unproved: list[Unproved]
    """
    What the verdict has not proved. It holds `outcome` for a record that only states its
    result, and `opponents` if one of those came from a run whose log is gone. It holds `seed_secrecy` for a
    refereed attempt whose draws another attempt could have shown.
    """
    outcome: Any
    """
    The outcome, which the verdict has proved unless `unproved` lists it.
    """
    scores: list[ExactInteger] | None
    """
    Each player's score. A stated result has none.
    """
    opened_at: str
    """
    When it entered the journal.
    """
    accepted_at: str | None
    """
    When the journal stored its end.
    """


class Update(TypedDict):
    """
    What has happened in a run.
    """

    events: list[SeenEvent]
    """
    The events after `after`, in order, and at most 200. There are none if the wait is over.
    """
    status: Status
    """
    Where the run stands after them.
    """
    turn: Turn
    """
    The run after them. Its `at` is the next request's `after`.
    """


class Signed(TypedDict):
    """
    A signed result.
    """

    run: Hash
    """
    The run id.
    """
    receipt: str
    """
    A compact JWS.
    """
    status: ReceiptStatus
    """
    Whether its result still counts. The token cannot say so, since it never changes.
    """


class RealTime(TypedDict):
    """
    How to play a real-time run. Its events have no effects.
    """

    tick_rate: int
    """
    Ticks in a second.
    """
    stretch_ticks: int
    """
    Ticks in each event but the last.
    """
    rules: BrowserRules | None
    """
    The rules, with which the page works out each tick. If this is null, as it is in a player's
    view, each event's `patch` gives the view at its end.
    """


class EventFrame(TypedDict):
    """
    One event, and the state after it.
    """

    at: int
    """
    The event's number. 0 is the start of the run.
    """
    action: Any
    """
    Its `by`, and its `command` or `forfeit`, as in a text log. Null at the start.
    """
    refusal: str | None
    """
    Why the rules refuse the event, if they do. It then changes nothing, and ends the replay.
    """
    tick: NotRequired[int | None]
    """
    In a real-time run, how many ticks have been played after this event, if it holds any.
    """
    effects: list[EffectFrame]
    """
    What happens inside the event.
    """
    patch: list[Any]
    """
    A JSON Patch from the `state` and `overlay` of the event before, or from null.
    """
    hash: Hash | None
    """
    The hash of the state that the rules reach. Null in a player's view.
    """
    recorded: Hash | None
    """
    The state hash that the log records, if it differs from `hash`.
    """
    head: Hash | None
    """
    The head of the log's hash chain after this event.
    """


class Rejections(TypedDict):
    """
    A page of rejections.
    """

    rejections: list[Evidence]
    """
    In the order asked for.
    """
    next: str | None
    """
    The cursor of the next page. With a filter, even an empty page may have one.
    """


class Rules(TypedDict):
    """
    The rules that a new run of a game takes.
    """

    ruleset: str
    """
    The game.
    """
    rules_version: int
    """
    Its version.
    """
    content: Hash
    """
    The hash of its content.
    """
    players: PlayerCount
    """
    How many players a run may have.
    """
    has_difficulties: bool
    """
    Whether its bot has an easy and a hard difficulty.
    """
    tick_rate: int | None
    """
    For a real-time game, the ticks in a second.
    """
    catalogue: Any
    """
    That content: units, spells, ships.
    """
    schemas: Any
    """
    JSON Schemas of its `setup`, `command` and `outcome`. Null if the game gives none.
    """


class AddedGame(TypedDict):
    """
    A game that has been handed in.
    """

    ruleset: str
    """
    Its name.
    """
    rules_version: int
    """
    Its version.
    """
    content: Hash
    """
    The hash of its file, which a log's header pins.
    """
    players: PlayerCount2
    """
    How many players a run may have.
    """
    summary: str
    """
    One line on what it is.
    """
    bytes: int
    """
    The size of its file.
    """
    new: bool
    """
    False if the journal had this very file already.
    """


class StoredGames(TypedDict):
    """
    The games that the journal stores.
    """

    games: list[StoredGame]
    """
    By name and then by version. Built-in games are not among them.
    """


class Me(TypedDict):
    """
    Whose a token is.
    """

    kind: Bearer
    """
    Its kind.
    """
    role: Role | None
    """
    A key's role.
    """
    key: Key | None
    """
    Whose a key is.
    """
    player: str | None
    """
    The name on a pass, or in a token's seat.
    """
    ruleset: str | None
    """
    The game of a pass, or of a token's run.
    """
    challenge: str | None
    """
    The challenge that a pass enters.
    """
    run: Hash | None
    """
    A player's token's run.
    """
    seat: int | None
    """
    Its seat.
    """
    open: OpenSeat | None
    """
    For a pass, its player's newest run that is still open.
    """
    invitation: InvitationLink | None
    """
    For a pass, its player's invitation that nobody has accepted yet.
    """


class Player(TypedDict):
    """
    A player's standings.
    """

    player: str
    """
    The name.
    """
    ban: BanInfo | None
    """
    Their ban, if one is in force.
    """
    ladders: list[Ladder]
    """
    One entry for each ruleset and kind of custody, even if the player has not played it. Tickets of a game
    for several players are listed only once they have had one.
    """


class NewBotGame(TypedDict):
    """
    A game against the bot. It is not rated.
    """

    difficulty: NotRequired[Difficulty]
    """
    How well the bot plays. A game that has only one bot plays it at every difficulty.
    """
    seat: NotRequired[int | None]
    """
    The player's seat. By default it is drawn.
    """
    setup: NotRequired[Any]
    """
    The game's setup.
    """


class InvitationTerms(TypedDict):
    """
    An invitation as its reader sees it.
    """

    ruleset: str
    """
    The game.
    """
    host: str
    """
    Who invites.
    """
    setup: Any
    """
    The setup, or null for the default.
    """
    catalogue: Any
    """
    The game's content, with which to show the setup.
    """
    seat: int | None
    """
    The seat of whoever accepts, or null if it is drawn then.
    """
    status: InvitationStatus
    """
    Whether it can still be accepted.
    """
    expires_at: str
    """
    When it ends.
    """


class NewChallenge(TypedDict):
    """
    A challenge to make.
    """

    id: NotRequired[str | None]
    """
    The challenge's name, such as a date. Repeating a request with the same name returns the
    first answer. The default is random. With `repeat` it names the series, and has at most 53 characters.
    """
    ruleset: str
    """
    The game. It must allow a single player, and keep scores.
    """
    rules_version: NotRequired[int | None]
    """
    Its version. The default is the newest that the operator allows.
    """
    custody: Custody
    """
    How the service holds each attempt.
    """
    setup: NotRequired[Any]
    """
    The setup of every attempt.
    """
    attempts: NotRequired[int | None]
    """
    How many attempts each player has. The default is 1.
    """
    seeds: NotRequired[Seeds | None]
    """
    With `per_attempt`, no attempt can be copied or scouted, but luck differs. The default is `shared`.
    """
    opens_at: NotRequired[str | None]
    """
    When it opens, as RFC 3339. The default is now.
    """
    closes_at: NotRequired[str | None]
    """
    When it closes, as RFC 3339.
    """
    duration_seconds: NotRequired[int | None]
    """
    How long it stays open, as an alternative to `closes_at`. The default is a day, or a week for a weekly series.
    """
    pace: NotRequired[Demand | None]
    """
    For a real-time game, the pace that every attempt must keep. `{}` takes the defaults.
    """
    repeat: NotRequired[Repeat | None]
    """
    Makes a series, which opens again with a fresh seed every 24 hours or 7 days after `opens_at`.
    """
    public: NotRequired[bool | None]
    """
    Whether its leaderboard can be read without a token. The default is false.
    """
    reason: NotRequired[str | None]
    """
    Why, for the audit trail.
    """


class ChallengeInfo(TypedDict):
    """
    A challenge.
    """

    id: str
    """
    Its name. In a series, that is the series' name, a dot, and the date in UTC on which it opens.
    """
    ruleset: str
    """
    The game.
    """
    rules_version: int
    """
    Its version.
    """
    custody: Custody | None
    """
    How the service holds each attempt.
    """
    setup: Any
    """
    The setup of every attempt. Until the challenge opens, only a key is shown it.
    """
    attempts: int
    """
    How many attempts each player has.
    """
    pace: Demand | None
    """
    The pace that every attempt must keep, if any.
    """
    opens_at: str | None
    """
    When it opens. Null for a challenge that release 0.1 made.
    """
    closes_at: str
    """
    When it closes.
    """
    closed: bool
    """
    Whether the closing time has passed.
    """
    status: ChallengeStatus
    """
    Whether it takes attempts.
    """
    public: bool
    """
    Whether its leaderboard can be read without a token.
    """
    series: str | None
    """
    The series that it is an occurrence of.
    """
    repeat: Repeat | None
    """
    How often that series opens. Null once it has been stopped.
    """
    next_opens_at: str | None
    """
    When that series opens next.
    """
    seeds: Seeds
    """
    Whether its attempts share a seed.
    """
    seed: Seed | None
    """
    The shared seed, once it has closed.
    """


class Challenges(TypedDict):
    """
    A page of challenges.
    """

    challenges: list[ChallengeInfo]
    """
    The one that was made last comes first.
    """
    next: str | None
    """
    The cursor of the next page. With a filter, even an empty page may have one.
    """


class Leaderboard(TypedDict):
    """
    Part of a leaderboard.
    """

    challenge: ChallengeInfo
    """
    The challenge.
    """
    total: int
    """
    How many players the leaderboard has.
    """
    entries: list[Entry]
    """
    The best score first, and among equals the earliest.
    """
    player: Entry | None
    """
    The entry of `player`, or else of the player of the token or pass, if they are on the leaderboard.
    """
    next: str | None
    """
    The cursor of the next page, if there is one.
    """


class LadderPage(TypedDict):
    """
    Part of a ladder.
    """

    ruleset: str
    """
    The game.
    """
    custody: Custody
    """
    The kind of run.
    """
    season: int
    """
    The season's number, from 1.
    """
    total: int
    """
    How many players the ladder has.
    """
    entries: list[LadderEntry]
    """
    The highest rating first.
    """
    player: LadderEntry | None
    """
    The entry of the `player` that was asked for, if they are on the ladder.
    """
    next: str | None
    """
    The cursor of the next page, if there is one.
    """


class SeasonList(TypedDict):
    """
    A game's seasons.
    """

    seasons: list[Season]
    """
    The oldest first. The last is the present one.
    """


class Changes(TypedDict):
    """
    What annulling runs, or putting them back, changes.
    """

    preview: bool
    """
    Whether nothing has been changed yet.
    """
    runs: list[Hash]
    """
    The runs. One that was as it is asked to be already is not among them.
    """
    ratings: list[ChangedRating]
    """
    The ratings that change.
    """
    scores: list[ChangedScore]
    """
    The places on challenges' leaderboards that change.
    """


class Actions(TypedDict):
    """
    A page of the audit trail.
    """

    actions: list[Action]
    """
    In the order asked for.
    """
    next: str | None
    """
    The cursor of the next page. With a filter, even an empty page may have one.
    """


class Flag(TypedDict):
    """
    Something for a moderator to look at. An erasure of either player leaves only its id, reason, status and times.
    """

    id: str
    """
    What it is dismissed by.
    """
    reason: FlagReason
    """
    Why it was raised.
    """
    status: FlagStatus
    """
    What has become of it.
    """
    player: str | None
    """
    The player whom it is about.
    """
    run: Hash | None
    """
    The run in which it was found.
    """
    other_player: str | None
    """
    The author of the original, the opponent who keeps losing, or the player with the earlier name.
    """
    other_run: Hash | None
    """
    The original, the pair's game before, or that player's first run.
    """
    summary: str | None
    """
    What was found, in one sentence.
    """
    figures: Any
    """
    The numbers behind that, which depend on `reason`.
    """
    raised_at: str
    """
    When it was raised.
    """
    closed_at: str | None
    """
    When it was closed.
    """


class FlagWithRuns(TypedDict):
    """
    A flag with its runs.
    """

    id: str
    """
    What it is dismissed by.
    """
    reason: FlagReason
    """
    Why it was raised.
    """
    status: FlagStatus
    """
    What has become of it.
    """
    player: str | None
    """
    The player whom it is about.
    """
    run: Hash | None
    """
    The run in which it was found.
    """
    other_player: str | None
    """
    The author of the original, the opponent who keeps losing, or the player with the earlier name.
    """
    other_run: Hash | None
    """
    The original, the pair's game before, or that player's first run.
    """
    summary: str | None
    """
    What was found, in one sentence.
    """
    figures: Any
    """
    The numbers behind that, which depend on `reason`.
    """
    raised_at: str
    """
    When it was raised.
    """
    closed_at: str | None
    """
    When it was closed.
    """
    runs: list[Summary]
    """
    Its `run`, and then any `other_run`.
    """


class Export(TypedDict):
    """
    All that is held about a player.
    """

    exported_at: str
    """
    When this was made.
    """
    player: str
    """
    The name.
    """
    ban: BanInfo | None
    """
    Their ban, if one is in force.
    """
    ladders: list[Ladder]
    """
    One entry for each ruleset and kind of custody, even if the player has not played it. Tickets of a game
    for several players are listed only once they have had one.
    """
    runs: list[WithLog]
    """
    Their runs, the oldest first.
    """
    rejections: list[WithLog2]
    """
    The rejected logs that they submitted, or that name them as a player.
    """
    passes: list[PassInfo]
    """
    Their passes that have not expired, without the tokens.
    """
    flags: list[Flag]
    """
    The flags that name them.
    """
    actions: list[Action]
    """
    What operators have done about them and their runs.
    """


class Erasures(TypedDict):
    """
    Every erasure. It holds no name and no hash of one, so it can be kept with the backups.
    """

    erasures: list[Erasure]
    """
    The oldest first.
    """


class KeyList(TypedDict):
    """
    Every key.
    """

    keys: list[KeyInfo]
    """
    The oldest first, and revoked ones too.
    """


class NewWebhook(TypedDict):
    """
    A webhook to add. It gets the entries that come into the feed from now on.
    """

    url: str
    """
    The `http` or `https` address to post to.
    """
    events: NotRequired[list[EventType] | None]
    """
    The types to deliver. The default is all, also those of later releases.
    """
    reason: NotRequired[str | None]
    """
    Why, for the audit trail.
    """


class Webhooks(TypedDict):
    """
    Every webhook.
    """

    webhooks: list[Webhook]
    """
    The oldest first.
    """


class FeedEntryRun(Summary):
    kind: Literal["run"]


class FeedEntryFlag(Flag):
    kind: Literal["flag"]


class Runs(TypedDict):
    """
    A page of runs.
    """

    runs: list[Summary]
    """
    In the order asked for.
    """
    next: str | None
    """
    The cursor of the next page. With a filter, even an empty page may have one.
    """


class Replay(TypedDict):
    """
    Every state of a run, and what happens between them.
    """

    run: Hash | None
    """
    The run id. Null for a log that cannot be read.
    """
    ruleset: str | None
    """
    The game.
    """
    players: list[str]
    """
    The players, by seat.
    """
    player: int | None
    """
    The seat whose view the states are. Null for whole states.
    """
    report: Report | None
    """
    The verdict. Null in a player's view.
    """
    seed: str | None
    """
    The seed, in hex. Null in a player's view.
    """
    claim: Any
    """
    The outcome that the seal claims. Null in a player's view.
    """
    content: Hash | None
    """
    The hash of the content that the header pins.
    """
    catalogue: Any
    """
    That content, such as units and spells. Null in a replay that does not begin at event 0.
    """
    real_time: NotRequired[RealTime | None]
    """
    How to play the run, if its game is a real-time one.
    """
    events: list[EventFrame]
    """
    The start, which is event 0, and each event up to the first that the rules refuse.
    """


class Flags(TypedDict):
    """
    A page of flags.
    """

    flags: list[Flag]
    """
    In the order asked for.
    """
    next: str | None
    """
    The cursor of the next page. With a filter, even an empty page may have one.
    """


FeedEntry: TypeAlias = FeedEntryRun | FeedEntryAction | FeedEntryFlag | FeedEntryRejection
"""
An entry of the feed: the verdict on a run that has ended or on a log that was turned down, an operator's action, or a new flag.
"""
