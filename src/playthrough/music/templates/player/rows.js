// Stacking things that would overlap.

/** Put each item, with its `left` and `right`, in the first row where it meets no other. */
export function inRows(items, mostRows = Infinity) {
  const rows = [];
  for (const item of items) {
    const isClear = (other) => other.right <= item.left + 0.01 || item.right <= other.left + 0.01;
    const row = rows.find((each) => each.every(isClear));
    if (row) row.push(item);
    else if (rows.length < mostRows) rows.push([item]);
  }
  return rows;
}
