/* exported intlOptions */

/**
 * Reads the options of `Intl`'s classes. A value that is wrong or unsupported is an error that lists the others.
 * @returns {IntlOptionReader}
 */
function intlOptions() {
  /** @type {IntlOptionReader["unsupported"]} */
  const unsupported = (name, value, supported) =>
    new RangeError(`${name} "${value}" is not supported. Use ${supported.join(", ")}.`);

  /** @type {IntlOptionReader["choice"]} */
  const choice = (options, name, choices, fallback) => {
    const given = options[name];
    if (given === undefined) return fallback;
    const value = `${given}`;
    if (!choices.includes(value)) throw unsupported(name, value, choices);
    return value;
  };

  return {
    unsupported,
    choice,

    from(options) {
      if (options === null) throw new TypeError("the options can't be null");
      return Object(options);
    },

    integer(options, name, least, most) {
      const given = options[name];
      if (given === undefined) return undefined;
      const value = +given;
      if (value >= least && value <= most) return Math.floor(value);
      throw new RangeError(`${name} must be from ${least} to ${most}, not ${given}`);
    },

    tagged: (options, name, keyword, choices) =>
      choice(options, name, choices, undefined) ?? choice({ [name]: keyword }, name, choices, undefined),
  };
}
