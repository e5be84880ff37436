//! The keys of the service's notes and counts in the journal. They are part of the stored format, as
//! are the postcard values named here. Numbers are big-endian, so keys sort by them. The journal
//! keeps the prefix `K` for itself, to mark revoked receipt keys.
//!
//! A person is a [`PersonId`], and only a key that is erased with them holds a hash of their name. Notes that a run owns go with its log.
//!
//! | Note | Value |
//! |---|---|
//! | `t` run | [`Terms`](crate::live::Terms) |
//! | `i` idempotency key | The request's digest, and the run. The run owns it, and it is personal |
//! | `c` challenge | [`Challenge`](crate::challenge::Challenge) |
//! | `M` challenge | Its [`Terms`](crate::challenge::Terms), as JSON |
//! | `V` number | The id of the challenge that was made as that number, from 1 |
//! | `W` challenge, position | [One of its runs](crate::challenge_runs) |
//! | `W` | Nothing: the challenges of release 0.1 have their `V` and `W` notes |
//! | `N` series | [`Series`](crate::series::Series), as JSON |
//! | `Q` time, series | The series' id, whose next occurrence opens then |
//! | `m` rules, bracket, rating, person, head | [`Provenance`](reprise_core::ladder::Provenance) and snapshot. The run owns it |
//! | `P` challenge, person, place | [`Attempt`](crate::attempts::Attempt) |
//! | `D` challenge, commands | The person who first had those commands |
//! | `v` commit | Nothing: what was open at this restored commit is voided |
//! | `v` | The time at which a restore last ended every pass |
//! | `x` challenge | The time at which a restore closed it |
//! | `g` game, version | [`GameInfo`](reprise_core::GameInfo) |
//! | `f` content hash, number | One part of that game's file |
//! | `w` run | [`Pacing`](crate::progress::Pacing), for a paced ticket |
//! | `h` run, events | A [`Posted`](crate::progress::Posted) head. The run owns it |
//! | `e` run | The [`Pace`](reprise_verifier::Pace) with which it ended |
//! | `y` challenge, request | The [`Demand`](crate::pace::Demand) that the request with this digest makes |
//! | `B` person | [`Ban`](crate::bans::Ban) |
//! | `E` time, person | The person, whose ban expires then |
//! | `T` person | [`Cutoff`](crate::bans::Cutoff) |
//! | `S` ruleset, season | The season's [`Start`](crate::seasons::Start) |
//! | `C` ruleset | The ruleset, while its players are being put on a new season's tables |
//! | `R` action | Its reason. The action owns it, and it is personal |
//! | `O` run | Its [`Outline`](crate::outline::Outline), once its log is gone |
//! | `F` key's id | [`NamedKey`](crate::named_keys::NamedKey) |
//! | `G` pass's id | [`StoredPass`](crate::passes::StoredPass) |
//! | `H` person, expiry, pass's id | The pass's id |
//! | `I` run, seat | [`SeatToken`](crate::seat_token::SeatToken) |
//! | `J` webhook's id | [`StoredWebhook`](crate::webhook::StoredWebhook) |
//! | `L` webhook's id | Its [`Cursor`](crate::webhook_progress::Cursor) |
//! | `o` flag | [`StoredFlag`](crate::flag::StoredFlag) |
//! | `r` flag | Its [`Grounds`](crate::flag::Grounds). Its action owns it, and it is personal |
//! | `z` person, flag | The flag's id. Likewise |
//! | `o` flag, `f` | The newest [`Finding`](crate::flag::Finding) of a flag for traded wins |
//! | `n` whether it is open, flag | The flag's id |
//! | `u` reason, subject | The id of the newest flag about that |
//! | `j` check | How far that [check](crate::inspection) has come in the feed |
//! | `A` run | The attempt's [`Resemblance`](crate::resemblance::Resemblance) |
//! | `p` ladder, person, person | [Their games](crate::rematches) against each other |
//! | `k` look, person | The number of their first run, and the person. The person owns it, and it is personal |
//! | `X` run | Its [`Pairing`](crate::pairing::Pairing), if passes opened it for two |
//! | `Y` code | An invitation's [`Offer`](crate::invitation::Offer), as JSON. Its host owns it, and it is personal |
//! | `d` person, ruleset | The code of their newest [invitation](crate::invitation), and who has accepted it |
//! | `Z` | The number up to which no run has a log |
//! | `U` | Nothing: a journal of release 0.1 has [its rankings](crate::upgrade) |
//!
//! | Count | Sums |
//! |---|---|
//! | `s` person, ruleset, custody, and a season after the first | A [`Standing`](crate::standing::Standing) |
//! | `a` challenge, person | Their attempts |
//! | `q` person | The bytes of their refused submissions that are kept |
//! | `q` person, day | Their refused submissions on that day |
//!
//! | Ranking | Places |
//! |---|---|
//! | `l` ruleset, custody, and a season after the first | A ladder's standings |
//! | `b` challenge | A leaderboard's attempts |

use reprise_core::log::Header;
use reprise_core::{Hash, codec};
use reprise_journal::{ActionId, PersonId};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result};
use crate::flag::FlagId;
use crate::ladder::Ladder;

pub(crate) const NAMED_KEY: u8 = b'F';
pub(crate) const WEBHOOK: u8 = b'J';
pub(crate) const CHALLENGES_INDEXED: &[u8] = b"W";
pub(crate) const PASSES_ENDED: &[u8] = b"v";
pub(crate) const PRUNED: &[u8] = b"Z";
pub(crate) const UPGRADED: &[u8] = b"U";

/// A name hashed to a fixed length, so that no name's key is a prefix of another's.
pub(crate) fn name(name: &str) -> [u8; 16] {
    let hash = Hash::of("reprise service 1 name", name.as_bytes());
    std::array::from_fn(|place| hash.0[place])
}

/// The last key that begins with `prefix`.
pub(crate) fn last(prefix: &[u8]) -> Vec<u8> {
    [prefix, &[0xff; 96]].concat()
}

/// The first and last keys of one kind.
pub(crate) fn all_with(kind: u8) -> (Vec<u8>, Vec<u8>) {
    (vec![kind], last(&[kind]))
}

/// Bytes that sort a higher number first.
pub(crate) fn highest_first(number: i64) -> [u8; 8] {
    i64::MAX.abs_diff(number).to_be_bytes()
}

pub(crate) fn terms(run: Hash) -> Vec<u8> {
    [b"t".as_slice(), &run.0].concat()
}

pub(crate) fn pairing(run: Hash) -> Vec<u8> {
    [b"X".as_slice(), &run.0].concat()
}

pub(crate) fn invitation(code: &str) -> Vec<u8> {
    [b"Y".as_slice(), &name(code)].concat()
}

pub(crate) fn newest_invitation(person: PersonId, ruleset: &str) -> Vec<u8> {
    [b"d".as_slice(), &person.0, &name(ruleset)].concat()
}

pub(crate) fn pacing(run: Hash) -> Vec<u8> {
    [b"w".as_slice(), &run.0].concat()
}

pub(crate) fn posted(run: Hash, events: u32) -> Vec<u8> {
    [b"h".as_slice(), &run.0, &events.to_be_bytes()].concat()
}

pub(crate) fn pace(run: Hash) -> Vec<u8> {
    [b"e".as_slice(), &run.0].concat()
}

pub(crate) fn demand(challenge: &str, request: Hash) -> Vec<u8> {
    [b"y".as_slice(), &name(challenge), &request.0].concat()
}

pub(crate) fn idempotency(key: &str) -> Vec<u8> {
    [b"i".as_slice(), &name(key)].concat()
}

pub(crate) fn challenge(id: &str) -> Vec<u8> {
    [b"c".as_slice(), &name(id)].concat()
}

pub(crate) fn challenge_terms(id: &str) -> Vec<u8> {
    [b"M".as_slice(), &name(id)].concat()
}

pub(crate) fn challenge_number(number: u64) -> Vec<u8> {
    [b"V".as_slice(), &number.to_be_bytes()].concat()
}

pub(crate) fn challenge_run(challenge: &str, position: u64) -> Vec<u8> {
    [b"W".as_slice(), &name(challenge), &position.to_be_bytes()].concat()
}

/// The number with which a key ends.
pub(crate) fn number_at_end(key: &[u8]) -> u64 {
    key.last_chunk().copied().map_or(0, u64::from_be_bytes)
}

pub(crate) fn series(id: &str) -> Vec<u8> {
    [b"N".as_slice(), &name(id)].concat()
}

pub(crate) fn series_due_at(time: u64) -> Vec<u8> {
    [b"Q".as_slice(), &time.to_be_bytes()].concat()
}

pub(crate) fn series_due(time: u64, id: &str) -> Vec<u8> {
    [&series_due_at(time)[..], &name(id)].concat()
}

pub(crate) fn encode_json(value: &impl Serialize) -> Result<Vec<u8>> {
    serde_json::to_vec(value).map_err(|error| Error::internal("journal_error", error))
}

pub(crate) fn decode_json<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let unreadable = |error| format!("a note of the service is unreadable: {error}");
    serde_json::from_slice(bytes)
        .map_err(|error| Error::internal("journal_error", unreadable(error)))
}

pub(crate) fn closed(challenge: &str) -> Vec<u8> {
    [b"x".as_slice(), &name(challenge)].concat()
}

pub(crate) fn snapshots(header: &Header, bracket: u32, rating: u32) -> Vec<u8> {
    let rules = name(&format!("{} {} {}", header.content, header.rules_version, header.ruleset));
    [b"m".as_slice(), &rules, &bracket.to_be_bytes(), &rating.to_be_bytes()].concat()
}

pub(crate) fn leaderboard(challenge: &str) -> Vec<u8> {
    [b"b".as_slice(), &name(challenge)].concat()
}

pub(crate) fn attempts_of(challenge: &str, person: PersonId) -> Vec<u8> {
    [b"P".as_slice(), &name(challenge), &person.0].concat()
}

pub(crate) fn first_with_commands(challenge: &str, commands: Hash) -> Vec<u8> {
    [b"D".as_slice(), &name(challenge), &commands.0].concat()
}

pub(crate) fn voided(commit: u64) -> Vec<u8> {
    [b"v".as_slice(), &commit.to_be_bytes()].concat()
}

pub(crate) fn game(game: &str, version: u32) -> Vec<u8> {
    [b"g".as_slice(), &name(game), &version.to_be_bytes()].concat()
}

pub(crate) fn game_file(content: Hash, part: u32) -> Vec<u8> {
    [b"f".as_slice(), &content.0, &part.to_be_bytes()].concat()
}

pub(crate) fn ladder(ladder: &Ladder, season: u32) -> Vec<u8> {
    let season = if season > 1 { &season.to_be_bytes()[..] } else { &[] };
    [b"l".as_slice(), &name(&ladder.ruleset), &[ladder.custody() as u8], season].concat()
}

pub(crate) fn standing(person: PersonId, of: &Ladder, season: u32) -> Vec<u8> {
    [b"s".as_slice(), &person.0, &ladder(of, season)[1..]].concat()
}

/// The ladder and the person in the key of a standing.
pub(crate) fn ladder_of_standing(key: &[u8]) -> Option<(Vec<u8>, PersonId)> {
    let (&person, ladder) = key.strip_prefix(b"s")?.split_first_chunk()?;
    Some(([b"l", ladder].concat(), PersonId(person)))
}

/// The person and the season in the key of a standing.
pub(crate) fn read_standing(key: &[u8]) -> Option<(PersonId, u32)> {
    let (ladder, person) = ladder_of_standing(key)?;
    Some((person, ladder.get(18..)?.try_into().map_or(1, u32::from_be_bytes)))
}

pub(crate) fn season(ruleset: &str, season: u32) -> Vec<u8> {
    [b"S".as_slice(), &name(ruleset), &season.to_be_bytes()].concat()
}

pub(crate) fn carrying(ruleset: &str) -> Vec<u8> {
    [b"C".as_slice(), &name(ruleset)].concat()
}

pub(crate) fn attempts(challenge: &str, person: PersonId) -> Vec<u8> {
    [b"a".as_slice(), &name(challenge), &person.0].concat()
}

pub(crate) fn evidence_bytes(person: PersonId) -> Vec<u8> {
    [b"q".as_slice(), &person.0].concat()
}

pub(crate) fn rejections(person: PersonId, day: u64) -> Vec<u8> {
    [b"q".as_slice(), &person.0, &day.to_be_bytes()].concat()
}

pub(crate) fn ban(person: PersonId) -> Vec<u8> {
    [b"B".as_slice(), &person.0].concat()
}

pub(crate) fn ban_expiry(time: u64, person: PersonId) -> Vec<u8> {
    [b"E".as_slice(), &time.to_be_bytes(), &person.0].concat()
}

pub(crate) fn cutoff(person: PersonId) -> Vec<u8> {
    [b"T".as_slice(), &person.0].concat()
}

pub(crate) fn named_key(id: &str) -> Vec<u8> {
    [[NAMED_KEY].as_slice(), &name(id)].concat()
}

pub(crate) fn pass(id: &str) -> Vec<u8> {
    [b"G".as_slice(), &name(id)].concat()
}

pub(crate) fn pass_of_person(person: PersonId, expires_at: u64, id: &str) -> Vec<u8> {
    [b"H".as_slice(), &person.0, &expires_at.to_be_bytes(), id.as_bytes()].concat()
}

pub(crate) fn seat_token(run: Hash, seat: u8) -> Vec<u8> {
    [b"I".as_slice(), &run.0, &[seat]].concat()
}

pub(crate) fn webhook(id: &str) -> Vec<u8> {
    [[WEBHOOK].as_slice(), &name(id)].concat()
}

pub(crate) fn webhook_cursor(id: &str) -> Vec<u8> {
    [b"L".as_slice(), &name(id)].concat()
}

pub(crate) fn reason(action: ActionId) -> Vec<u8> {
    [b"R".as_slice(), &action.0].concat()
}

pub(crate) fn outline(run: Hash) -> Vec<u8> {
    [b"O".as_slice(), &run.0].concat()
}

pub(crate) fn flag(id: FlagId) -> Vec<u8> {
    [b"o".as_slice(), &id.0].concat()
}

pub(crate) fn flag_grounds(id: FlagId) -> Vec<u8> {
    [b"r".as_slice(), &id.0].concat()
}

pub(crate) fn flag_newest_finding(id: FlagId) -> Vec<u8> {
    [b"o".as_slice(), &id.0, b"f"].concat()
}

pub(crate) fn flag_of_person(person: PersonId, id: FlagId) -> Vec<u8> {
    [b"z".as_slice(), &person.0, &id.0].concat()
}

pub(crate) fn flag_in_queue(is_open: bool, id: FlagId) -> Vec<u8> {
    [b"n".as_slice(), &[is_open.into()], &id.0].concat()
}

pub(crate) fn flag_subject(reason: u8, subject: &[u8]) -> Vec<u8> {
    [b"u".as_slice(), &[reason], subject].concat()
}

pub(crate) fn inspected(check: u8) -> Vec<u8> {
    vec![b'j', check]
}

pub(crate) fn resemblance(run: Hash) -> Vec<u8> {
    [b"A".as_slice(), &run.0].concat()
}

pub(crate) fn pair(of: &Ladder, [one, other]: [PersonId; 2]) -> Vec<u8> {
    [b"p".as_slice(), &ladder(of, 1)[1..], &one.0, &other.0].concat()
}

pub(crate) fn name_look(look: &str, person: PersonId) -> Vec<u8> {
    let hash = Hash::of("reprise service 2 look of a name", look.as_bytes());
    [b"k".as_slice(), &hash.0[..16], &person.0].concat()
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    codec::encode(value).map_err(|error| Error::internal("journal_error", error))
}

pub(crate) fn decode<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    let unreadable = |error| format!("a note of the service is unreadable: {error}");
    codec::decode(bytes).map_err(|error| Error::internal("journal_error", unreadable(error)))
}
