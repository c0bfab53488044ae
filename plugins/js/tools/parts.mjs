/**
 * @template {string} Type
 * @param {{ type: Type, value: string }[]} parts
 * @param {NoInfer<Type>} type
 */
export const partOf = (parts, type) => parts.find((part) => part.type === type)?.value;

/**
 * @template {string} Type
 * @param {{ type: Type, value: string }[]} parts
 * @param {NoInfer<Type>} type
 */
export function requiredPart(parts, type) {
  const value = partOf(parts, type);
  if (value === undefined) throw new Error(`Intl gave no ${type} in ${JSON.stringify(parts)}`);
  return value;
}
