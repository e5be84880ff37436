# Puts a Rust with the targets $arm and $wasm on the PATH, and installs one in $cross if need be.
# Source it after steps.sh.

cross="$(realpath -m "${CARGO_TARGET_DIR:-target}/cross")"
arm=aarch64-unknown-linux-gnu
wasm=wasm32-unknown-unknown

has_targets() {
  [ -d "$(rustc --print target-libdir --target $arm)" ] &&
    [ -d "$(rustc --print target-libdir --target $wasm)" ]
}

has_targets || PATH="$cross/rust/bin:$PATH"
if ! has_targets; then
  if ! command -v micromamba >/dev/null; then
    echo "Rust lacks a target. Run 'rustup target add $arm $wasm', or install micromamba." >&2
    exit 1
  fi
  rm -rf "$cross/rust"
  step micromamba create -qy -p "$cross/rust" -c conda-forge {rust,rust-std-$arm,rust-std-$wasm}=1.94.0
  hash -r
fi
