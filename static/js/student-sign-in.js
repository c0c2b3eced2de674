// A card's QR code opens this page with its token after the #. It is taken out of the address, and posted.

function useScannedCard() {
  const token = location.hash.slice(1);
  if (!/^[\w-]{20,}$/.test(token)) return;
  history.replaceState(null, "", location.pathname);
  const form = document.getElementById("way-in");
  form.elements.token.value = token;
  form.submit();
}

addEventListener("hashchange", useScannedCard);
// Back must not bring up the last child's code or token.
addEventListener("pagehide", () => {
  const { code, token } = document.getElementById("way-in").elements;
  code.value = token.value = "";
});
useScannedCard();
