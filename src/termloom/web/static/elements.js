// Makes an element. Text is always given as text, never as markup.
export function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
