// Speech, by a voice on the device only: any other would send the child's words to a company's server.

function voiceFor(language) {
  const tag = (voice) => voice.lang.replace("_", "-").toLowerCase();
  const wanted = language.toLowerCase();
  const local = (window.speechSynthesis?.getVoices() ?? []).filter((voice) => voice.localService);
  // Another accent will do, but Cantonese is not an accent of Mandarin.
  const near = (voice) => tag(voice).split("-")[0] === wanted.split("-")[0] && tag(voice) !== "zh-hk";
  const choices = [...local.filter((voice) => tag(voice) === wanted), ...local.filter(near)];
  return choices.find((voice) => voice.default && tag(voice) === wanted) ?? choices[0];
}

export function say(text, language) {
  const voice = voiceFor(language);
  if (!voice) return;
  speechSynthesis.cancel();
  speechSynthesis.speak(Object.assign(new SpeechSynthesisUtterance(text), { voice, lang: voice.lang, rate: 0.8 }));
}

// Shows whatever needs a voice once there is one. Browsers find their voices some time after the page loads.
export function offerSpeech() {
  const update = () => {
    for (const each of document.querySelectorAll("[data-voice]")) each.hidden = !voiceFor(each.dataset.voice);
  };
  if (window.speechSynthesis) speechSynthesis.onvoiceschanged = update;
  update();
}
