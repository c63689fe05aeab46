"""The manifest's container and probes, run without a cluster: on loopback, with a folder for each volume."""

import os
import re
import signal
import subprocess
import sysconfig

import pytest
import yaml

from guard import Client, ServerError
from guard.server.listen import require_safe
from guard.server.settings import Settings
from guard.server.worker import DRAIN_SECONDS
from guard.testing import write
from tests.support.command import ROOT
from tests.support.rehearsals import change, needs_sandbox
from tests.support.server import free_address, start
from tests.support.tls import certificates

TOKEN = "a-token-for-the-tests-of-the-manifest"


class Manifest:
    """The objects of the first manifest, with those of another in place of their like."""

    def __init__(self, name):
        files = (ROOT / "deploy" / each for each in ("kubernetes.yaml", name))
        self.objects = {
            each["kind"]: each for file in files for each in yaml.safe_load_all(file.read_bytes())
        }
        self.template = self.objects["Deployment"]["spec"]["template"]
        self.pod = self.template["spec"]
        [self.container] = self.pod["containers"]
        self.ports = {port["name"]: port["containerPort"] for port in self.container["ports"]}
        self.probes = [self.container[f"{kind}Probe"] for kind in ("startup", "readiness", "liveness")]
        self.service = self.objects["Service"]["metadata"]["name"]
        self.name = f"{self.service}.default.svc"


@pytest.fixture(params=["kubernetes.yaml", pytest.param("rehearsing.kubernetes.yaml", marks=needs_sandbox)])
def manifest(request):
    return Manifest(request.param)


def mount(manifest, root, tls):
    """Fills each mount as the kubelet would, from the Secrets that the manual has one make."""
    files = {"tls.crt": tls.server_cert, "tls.key": tls.server_key, "ca.crt": tls.ca}
    sources = {
        manifest.objects["ConfigMap"]["metadata"]["name"]: manifest.objects["ConfigMap"]["data"],
        f"{manifest.service}-tls": {name: file.read_text() for name, file in files.items()},
        f"{manifest.service}-token": {"token": f"{TOKEN}\n"},
    }
    volumes = {volume["name"]: volume for volume in manifest.pod["volumes"]}
    for each in manifest.container["volumeMounts"]:
        folder, volume = root / each["mountPath"][1:], volumes[each["name"]]
        folder.mkdir(parents=True)
        if "emptyDir" not in volume:
            source = volume["secret"]["secretName"] if "secret" in volume else volume["configMap"]["name"]
            for name, text in sources[source].items():
                (folder / name).write_text(text)


def test_the_probes_pass_only_while_the_container_serves(manifest, tmp_path):
    root, tls = tmp_path / "root", certificates(tmp_path, names=f"DNS:{manifest.name}")
    mount(manifest, root, tls)

    def moved(word):
        return re.sub(r"0\.0\.0\.0:\d+", lambda _: free_address(), re.sub(r"(^|=)/", rf"\1{root}/", word))

    env = {each["name"]: moved(each["value"]) for each in manifest.container["env"]}
    env["PATH"] = f"{sysconfig.get_path('scripts')}:{os.environ['PATH']}"

    def probe(*more):
        inside = f"127.0.0.1:{manifest.ports['grpc']}"
        statuses = set()
        for command in {tuple(each["exec"]["command"]) for each in manifest.probes}:
            assert f"--server={inside}" in command
            words = [moved(word).replace(inside, server.address) for word in command]
            statuses.add(subprocess.run([*words, *more], env=env).returncode)
        return statuses

    with start(["guard", *map(moved, manifest.container["args"])], env) as server:
        assert probe() == {0}

        asked = change(write("pay.ts", "pay();"))
        rehearses = "--rehearse" in manifest.container["args"]
        with Client(server.address, tls_ca=tls.ca, tls_name=manifest.name, token=TOKEN) as client:
            answer = client.control.verify(asked, rehearse=True) if rehearses else client.check(asked)
            assert answer.verdict.allowed
        stranger = Client(server.address, tls_ca=tls.ca, tls_name=manifest.name)
        with stranger, pytest.raises(ServerError, match="UNAUTHENTICATED"):
            stranger.list_rules()

        # Hung: the port still takes connections. The probe's own deadline would only take longer.
        server.process.send_signal(signal.SIGSTOP)
        try:
            assert probe("--timeout=0.5") == {2}
        finally:
            server.process.send_signal(signal.SIGCONT)
    assert server.process.returncode == 0
    assert probe() == {2}


def test_the_server_would_agree_to_listen_beyond_loopback(manifest):
    flags = (word.removeprefix("--").partition("=") for word in manifest.container["args"][1:])
    settings = Settings.read({name.replace("-", "_"): value or "true" for name, _, value in flags}, {})
    assert not settings.insecure
    require_safe(settings)


def test_the_service_leads_to_the_port_that_the_server_listens_on(manifest):
    service = manifest.objects["Service"]["spec"]
    [port] = service["ports"]
    assert f"--listen=0.0.0.0:{manifest.ports[port['targetPort']]}" in manifest.container["args"]
    assert f"--metrics-listen=0.0.0.0:{manifest.ports['metrics']}" in manifest.container["args"]
    assert service["selector"].items() <= manifest.template["metadata"]["labels"].items()
    assert manifest.pod["enableServiceLinks"] is False


def test_kubernetes_waits_for_draining_and_for_each_probes_own_deadline(manifest):
    _, pause = manifest.container["lifecycle"]["preStop"]["exec"]["command"]
    assert manifest.pod["terminationGracePeriodSeconds"] > int(pause) + DRAIN_SECONDS
    for probe in manifest.probes:
        [deadline] = re.findall(r"--timeout=(\d+)", " ".join(probe["exec"]["command"]))
        assert probe["timeoutSeconds"] > int(deadline)


def test_no_pod_both_checks_and_rehearses():
    checking, rehearsing = Manifest("kubernetes.yaml"), Manifest("rehearsing.kubernetes.yaml")
    assert "--rehearse" not in checking.container["args"]
    assert {"--rehearse", "--services=verify"} <= set(rehearsing.container["args"])
    assert checking.template["metadata"]["labels"] != rehearsing.template["metadata"]["labels"]
    assert rehearsing.pod["runtimeClassName"]
