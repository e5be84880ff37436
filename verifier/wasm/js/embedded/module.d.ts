/** The bytes of `reprise.wasm`. `verifier/wasm/build` writes the script that holds them. */
declare const base64: string;
export default base64;
