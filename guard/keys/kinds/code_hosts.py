"""Code hosts and package registries."""

from ..kind import Kind
from ..tokens import tokens

KINDS = (
    Kind(
        "github",
        "a GitHub token",
        "GITHUB_TOKEN",
        [
            *tokens("ghp_", "gho_", "ghu_", "ghr_", body="[A-Za-z0-9]{36,}+"),
            *tokens(
                "ghs_",
                body=r"\d{1,20}+_eyJ[\w-]{8,200}+\.[\w-]{8,4000}+\.[\w-]{20,}+|[A-Za-z0-9]{36,}+",
                constant=r"^.*\.",
            ),
            *tokens("github_pat_", body="[A-Za-z0-9]{22}_[A-Za-z0-9]{59,}+|[A-Za-z0-9]{82,}+"),
        ],
        examples=[
            "ghp_{alnum:36}",
            "ghr_{alnum:76}",
            "ghs_{alnum:36}",
            "ghs_{digits:7}_eyJ{url:33}.eyJ{url:300}.{url:86}",
            "github_pat_{alnum:22}_{alnum:59}",
        ],
        lookalikes=["ghp_{alnum:35}", "github_pat_for_the_release_workflow", "highp_{alnum:36}"],
    ),
    Kind(
        "gitlab",
        "a GitLab token",
        "GITLAB_TOKEN",
        tokens(
            "glpat-",
            "gldt-",
            "glrt-",
            "glptt-",
            "gloas-",
            body=r"[\w-]{20,}+(?:(?:\.[A-Za-z0-9]{2})?\.[A-Za-z0-9]{9,12}+(?![A-Za-z0-9]))?",
            constant=r"\..*",
            random=True,
        ),
        examples=[
            "glpat-{url:20}",
            "glpat-{url:27}.{lower:9}",
            "glpat-{url:48}.01.{lower:9}",
            "gldt-{url:20}",
            "glrt-{url:20}",
            "glptt-{hex:40}",
            "gloas-{hex:64}",
        ],
        lookalikes=["glpat-your-token-here", "glpat-personal-access-token-here", "glpat-{url:10}"],
    ),
    Kind(
        "npm",
        "an npm token",
        "NPM_TOKEN",
        tokens("npm_", body="[A-Za-z0-9]{36,}+", random=True),
        examples=["npm_{alnum:36}"],
        lookalikes=[
            "npm_package_devDependencies_typescript_eslint_parser",
            "npm_resolvePackageDependenciesFromLockfile",
            "npm_{alnum:35}",
        ],
    ),
    Kind(
        "pypi",
        "a PyPI token",
        "PYPI_TOKEN",
        tokens("pypi-AgEIcHlwaS5vcmc", "pypi-AgENdGVzdC5weXBpLm9yZw", body=r"[\w-]{50,}+"),
        examples=[
            "pypi-AgEIcHlwaS5vcmc{url:50}",
            "pypi-AgEIcHlwaS5vcmc{url:160}",
            "pypi-AgENdGVzdC5weXBpLm9yZw{url:150}",
        ],
        lookalikes=["pypi-AgEIcHlwaS5vcmc...", "pypi-publish"],
    ),
    Kind(
        "docker_hub",
        "a Docker Hub token",
        "DOCKERHUB_TOKEN",
        tokens("dckr_pat_", "dckr_oat_", body=r"[\w-]{27,}+", random=True),
        examples=["dckr_pat_{url:27}", "dckr_oat_{url:32}"],
        lookalikes=["dckr_pat_personal_access_token_goes_here"],
    ),
)
