// A button that opens a menu. A `select` will not do for commands, since it acts on every arrow key.

export function offerMenu(button: HTMLElement, menu: HTMLElement, choose: (value: string) => void): void {
  const items = [...menu.querySelectorAll("button")];
  const show = (isOpen: boolean, focus?: HTMLElement) => {
    [menu.hidden, button.ariaExpanded] = [!isOpen, String(isOpen)];
    focus?.focus();
  };
  button.onclick = () => (menu.hidden ? show(true, items[0]) : show(false));
  button.onkeydown = (event) => {
    if (event.key !== "ArrowDown" && event.key !== "ArrowUp") return;
    event.preventDefault();
    show(true, items.at(event.key === "ArrowUp" ? -1 : 0));
  };
  menu.onkeydown = (event) => {
    const { key } = event;
    const at = items.indexOf(event.target as HTMLButtonElement);
    const following = [...items.slice(at + 1), ...items.slice(0, at + 1)];
    const moved = { ArrowDown: following[0], ArrowUp: items.at(at - 1), Home: items[0], End: items.at(-1) }[
      key
    ];
    const next = moved ?? following.find((item) => item.textContent[0].toLowerCase() === key.toLowerCase());
    if (key === "Escape" || key === "Tab") show(false, button);
    if (!next) return;
    event.preventDefault();
    next.focus();
  };
  for (const item of items) {
    item.tabIndex = -1;
    item.onclick = () => {
      show(false);
      choose(item.value);
    };
  }
  document.addEventListener("pointerdown", ({ target }) => {
    if (target !== button && !menu.contains(target as Node)) show(false);
  });
}
