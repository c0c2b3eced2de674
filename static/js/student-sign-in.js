// A card's QR code opens this page with its token after the #. It is taken out of the address, and posted.

function useScannedCard() {
  const token = location.hash.slice(1);
  history.replaceState(null, "", location.pathname); // This also keeps Back from sending a mistyped code again.
  if (!/^[\w-]{20,}$/.test(token)) return;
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
