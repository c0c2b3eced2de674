// Shows the editor as soon as the blank is ready. Until then the page stays still, for a screen reader's sake.

async function look() {
  const page = await fetch(location.href).then((response) => response.text(), () => null);
  if (page !== null && !new DOMParser().parseFromString(page, "text/html").getElementById("waiting")) location.reload();
  else setTimeout(look, 700);
}

look();
