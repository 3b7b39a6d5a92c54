import re
import subprocess
import sys

import yaml

from benchmarks.serving import CHECKOUT
from plotsignal.settings import Settings
from plotsignal.web.server import GRACE_SECONDS

FILES = sorted((CHECKOUT / "deploy" / "kubernetes").glob("*.yaml"))
OBJECTS = {found["kind"]: found for found in (yaml.safe_load(file.read_text()) for file in FILES)}


def test_the_manifests_fit_their_schemas():
    command = [sys.executable, "-m", "kubernetes_validate", "--strict", *FILES]
    assert subprocess.run(command, capture_output=True, text=True, check=True).stdout.count("passed") == 4


def test_the_manifests_fit_each_other_and_the_service(make_client):
    pod = OBJECTS["Deployment"]["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    assert OBJECTS["Service"]["spec"]["selector"] == pod["metadata"]["labels"]
    assert OBJECTS["PodDisruptionBudget"]["spec"]["selector"]["matchLabels"] == pod["metadata"]["labels"]
    target = OBJECTS["HorizontalPodAutoscaler"]["spec"]["scaleTargetRef"]
    assert target["name"] == OBJECTS[target["kind"]]["metadata"]["name"]
    assert container["ports"][0]["containerPort"] == Settings().port
    assert all(env["name"].removeprefix("PLOTSIGNAL_").lower() in Settings.model_fields for env in container["env"])
    # A Service called plotsignal would otherwise overwrite PLOTSIGNAL_PORT.
    assert pod["spec"]["enableServiceLinks"] is False
    pause = int(container["lifecycle"]["preStop"]["exec"]["command"][1])
    assert pod["spec"]["terminationGracePeriodSeconds"] > pause + GRACE_SECONDS
    # What the manual tells users to allow, and the scratch volume, which counts as the pod's memory.
    (allowed,) = re.findall(r"allow ([\d.]+) GB for a worker", (CHECKOUT / "docs" / "deployment.md").read_text())
    workers = next(int(env["value"]) for env in container["env"] if env["name"] == "PLOTSIGNAL_WORKERS")
    scratch = int(pod["spec"]["volumes"][0]["emptyDir"]["sizeLimit"].removesuffix("Mi"))
    requested = int(container["resources"]["requests"]["memory"].removesuffix("Mi"))
    assert (requested - scratch) * 2**20 > workers * float(allowed) * 1e9
    client = make_client(token="s3cret")
    for probe in ("startupProbe", "readinessProbe", "livenessProbe"):
        assert client.get(container[probe]["httpGet"]["path"]).status_code == 200
