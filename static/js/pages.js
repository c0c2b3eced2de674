// What every page shares: asking before something is thrown away, and owning up when the server does not answer.

document.addEventListener("submit", (event) => {
  const question = event.submitter?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

document.addEventListener("htmx:afterRequest", ({ detail }) => {
  document.getElementById("offline").hidden = detail.successful;
});

// A session that has run out answers with the sign-in page, which must not be swapped into a corner of this one.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).searchParams.has("next")) {
    detail.shouldSwap = false;
    location.reload();
  }
});

// Text that is there to be copied.
document.querySelector("[data-select]")?.select();
