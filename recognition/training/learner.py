"""A network being trained: its optimiser, the running average of its weights, and one step of learning."""

import copy
import math

import torch
from torch import Tensor, nn
from torch.nn import functional

from recognition.reader.network import Network, load_network
from recognition.training.batches import Batch
from recognition.training.recipe import Recipe, TrainingFailed

HEIGHT = 48
_COLUMNS_A_LETTER = 24
_WARM_UP = 0.05  # Of the run.
_AVERAGED_OVER = 0.2  # Of the steps so far.
_TEMPERATURE = 2  # Shows a student more of what its teacher thought nearly as likely.


class Learner:
    def __init__(self, alphabet: str, recipe: Recipe) -> None:
        """With a parent or a teacher, the alphabet begins with theirs."""
        torch.manual_seed(recipe.seed)
        self.device, self._recipe = "cuda" if torch.cuda.is_available() else "cpu", recipe
        self.network = _starting_network(alphabet, recipe).to(self.device, memory_format=torch.channels_last)  # type: ignore[call-overload]
        self.average = copy.deepcopy(self.network).eval()
        self._teacher = load_network(recipe.teacher).to(self.device).requires_grad_(False) if recipe.teacher else None
        if self._teacher and (self._teacher.alphabet, self._teacher.height) != (alphabet, self.network.height):
            raise TrainingFailed("The teacher and the parent must have the same alphabet and input height.")
        weights, others = (
            [each for each in self.network.parameters() if (each.ndim > 1) == many] for many in (True, False)
        )
        groups = [{"params": weights, "weight_decay": 0.05}, {"params": others, "weight_decay": 0.0}]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
        # Where bfloat16 is only emulated, it is slower than full precision.
        native = torch.cpu.get_capabilities().get("avx512_bf16", False)
        self._halved = torch.cuda.is_bf16_supported(including_emulation=False) if self.device == "cuda" else native

    def learn(self, batch: Batch, step: int, done: float) -> tuple[float, float]:
        """The loss for each letter, and the share of strips in which anything was read. `done` runs from 0 to 1."""
        torch.manual_seed(self._recipe.seed + step)  # For dropout.
        for group in self._optimiser.param_groups:
            group["lr"] = self._recipe.rate * min(done / _WARM_UP, 1) * (1 + math.cos(math.pi * done)) / 2
        strips = batch.strips.to(self.device, memory_format=torch.channels_last, non_blocking=True)
        with torch.autocast(self.device, torch.bfloat16, enabled=self._halved):
            log_probs = self.network(strips)
            taught = self._teacher(strips) if self._teacher else None
        labels = batch.labels.to(self.device)
        loss = functional.ctc_loss(log_probs.transpose(0, 1), labels, batch.frames, batch.lengths, reduction="sum")
        whole = loss if taught is None else (loss + _divergence(log_probs, taught)) / 2
        self._optimiser.zero_grad()
        (whole * _COLUMNS_A_LETTER / self._recipe.columns).backward()
        if not nn.utils.clip_grad_norm_(self.network.parameters(), 1.0).isfinite():
            raise TrainingFailed(f"The loss stopped being a number (NaN) at step {step + 1}. Try a lower rate.")
        self._optimiser.step()
        _blend(self.average, self.network, 1 / (1 + _AVERAGED_OVER * step))
        return loss.item() / max(len(labels), 1), log_probs.argmax(-1).any(-1).float().mean().item()

    def result(self) -> Network:
        network = copy.deepcopy(self.average).cpu()
        if self._recipe.parent:
            _blend(network, _starting_network(network.alphabet, self._recipe), self._recipe.anchor)
        return network

    def state(self) -> dict[str, Tensor]:
        moments = self._optimiser.state_dict()["state"]
        tensors = self.network.state_dict(prefix="network.") | self.average.state_dict(prefix="average.")
        tensors |= {f"moments.{index}.{name}": moments[index][name] for index in moments for name in moments[index]}
        return {name: tensor.cpu().contiguous() for name, tensor in tensors.items()}

    def restore(self, tensors: dict[str, Tensor]) -> None:
        parts: dict[str, dict[str, Tensor]] = {"network": {}, "average": {}, "moments": {}}
        for name, tensor in tensors.items():
            part, _, rest = name.partition(".")
            parts[part][rest] = tensor
        self.network.load_state_dict(parts["network"])
        self.average.load_state_dict(parts["average"])
        parameters = [each for group in self._optimiser.param_groups for each in group["params"]]
        for name, tensor in parts["moments"].items():
            index, _, moment = name.partition(".")
            parameter = parameters[int(index)]
            # The fused optimiser takes for granted that a moment is laid out in memory as its weights are.
            laid_out = torch.empty_like(parameter).copy_(tensor) if tensor.ndim else tensor.to(self.device)
            self._optimiser.state[parameter][moment] = laid_out


def _starting_network(alphabet: str, recipe: Recipe) -> Network:
    if not recipe.parent:
        return Network(alphabet, HEIGHT, recipe.encoder, recipe.size, recipe.dropout)
    parent = load_network(recipe.parent)
    network = Network(alphabet, parent.height, parent.encoder, parent.size, recipe.dropout)
    inherited = parent.state_dict()
    for name, fresh in network.state_dict().items():
        torch.atleast_1d(fresh)[: inherited[name].shape[0] if fresh.ndim else 1] = inherited[
            name
        ]  # New letters come last.
    for module in network.modules():
        if isinstance(module, nn.BatchNorm2d):
            module.eval()  # Small batches of a few hands would spoil what large ones measured.
    return network


def _blend(network: Network, other: Network, share: float) -> None:
    for own, others in zip(network.state_dict().values(), other.state_dict().values(), strict=True):
        if own.is_floating_point():
            own.lerp_(others, share)


def _divergence(student: Tensor, teacher: Tensor) -> Tensor:
    student, teacher = ((log_probs / _TEMPERATURE).log_softmax(-1) for log_probs in (student, teacher))
    return _TEMPERATURE**2 * functional.kl_div(student, teacher, reduction="sum", log_target=True)
