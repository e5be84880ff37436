export const libm = /** @type {any} */ (Math);
