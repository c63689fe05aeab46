import pytest

from guard.keys.samples import expand
from guard.keys.search import KeySearch

UUID = "{hex:8}-{hex:4}-{hex:4}-{hex:4}-{hex:12}"


def found(template, seed=0):
    return KeySearch().scan(expand(template, seed).encode()).keys


@pytest.mark.parametrize(
    "template",
    [
        'password = "Tr0ub4dor&3"',
        "DB_PASSWORD = 'S3cr3tP@ssw0rd!'",
        'adminPassword: "Summer2024!",',
        'password: str = "{alnum:16}"',
        'api_key: str | None = "{hex:32}"',
        "const apiKey: string = `{alnum:32}`;",
        'token := "{alnum:32}"',
        "'client_secret' => '{url:32}',",
        'app.config["SECRET_KEY"]   = "k(2{lower:20})$7{lower:20}"',
        '"x-api-key": "{alnum:40}"',
        f'API_TOKEN = "{UUID}"',
        'process.env.JWT_SECRET || "{hex:64}"',
        'os.getenv("JWT_SECRET", "{hex:64}")',
        "POSTGRES_PASSWORD: {alnum:20}\r\n",
        "mongodb+srv://app:correcthorse@db.acme.io/app",
        "Server=db.acme.io;User Id=app;Password=x7{alnum:14};Encrypt=true",
        '{"source": ["api_key = \\"{alnum:24}7\\"\\n"]}',
        "database:\n  password: 9{alnum:18}\n",
        'headers = {"Authorization": "Bearer {alnum:32}"}',
        'os.environ.get("API_TOKEN") or "{alnum:32}"',
        "DB_PASSWORD: ${DB_PASSWORD:-7{alnum:20}}",
        "redis://:{alnum:20}@cache.acme.io:6379",
        'DB_PASS = "{alnum:16}"',
        "SMTP_PASS={alnum:16}",
        'auth: { user: "shop", pass: "{alnum:16}" }',
        'const OPENAI_KEY = "{alnum:40}";',
        'encryptionKey: "{hex:64}",',
        'ENCRYPTION_KEY = b"{base64:43}="',
        'ENCRYPTION_KEY = "{letters:32}"',
        'process.env.ENCRYPTION_KEY || "{hex:32}"',
        'os.getenv("DB_PASS", "{alnum:16}")',
        "SECRET_KEY_BASE={hex:128}",
        "  secret_key_base: {hex:128}\n",
        'app.secret_key = "garden-shed-door"',
        "process.env.JWT_SECRET ?? 'my-super-secret'",
        'os.environ.get("SECRET_KEY", "garden-shed-door")',
        'ADMIN_PASSWORD = "admin123"',
        'SECRET_KEY = "garden-secret-key"',
        'DB_PASSWORD = "correcthorsebatterystaple"',
        "SESSION_SECRET=gardenshed\n",
        "POSTGRES_PASSWORD: garden-shed-door\n",
        '"host=db.acme.io dbname=shop user=app password=gardenshed"',
        '"host=db.acme.io password={alnum:16} sslmode=require"',
        '"Server=tcp:db.acme.io,1433;Uid=app;Pwd=GardenShed;"',
        "jdbc:mysql://db.acme.io/shop?user=app&password=gardenshed7&ssl=true",
    ],
)
def test_a_typical_secret_is_guessed_once(template):
    assert [key.certainty for key in found(template)] == ["guess"]


@pytest.mark.parametrize(
    "template",
    [
        '"nextPageToken": "{alnum:40}"',
        f'"zonetoken": "{UUID}"',
        'apiKey: "AIza{url:35}"',
        'accessToken: "pk.{alnum:60}"',
        'NEXT_PUBLIC_API_KEY="{alnum:32}"',
        'password: "$2b$10${alnum:53}"',
        'password = "pbkdf2_sha256$600000${alnum:22}${base64:43}="',
        'password = "$argon2id$v=19$m=65536${base64:22}"',
        'password = "${DB_PASS_V2}"',
        'apiKey: "x-api-key-v2"',
        'privateKey: "./certs/k8s1.pem"',
        'token: "T_OPEN_TAG2"',
        'key: "{alnum:20}"',
        "API_KEY = b64decode(k2)",
        "API_KEY: process.env.S3_KEY\n",
        "postgres://postgres:postgres@db.acme.io/app",
        "postgres://app:[YOUR-PASS]@db.acme.io/app",
        "postgres://app:{alnum:12}@db:5432/app",
        "password: ENC[AES256_GCM,data:{base64:24},iv:{base64:43}=,type:str]\n",
        '"api_key": "ENC[AES256_GCM,data:{base64:24},iv:{base64:43}=,type:str]"',
        'DB_PASSWORD="encrypted:B{base64:120}"',
        "TWILIO_AUTH_TOKEN=encrypted:B{base64:120}",
        'cacheKey: "{hex:32}"',
        'STORAGE_KEY = "shop-cart-items-v2"',
        '"result_key": "ListDBsByVPCIdAndARN"',
        'bypass = "{alnum:20}"',
        'password: "Password is required"',
        'password: "must have eight letters"',
        'password: "current-password"',
        '"password": "Mot de passe"',
        'secret: "JWT_SECRET"',
        'JWT_SECRET = "your-secret-here"',
        "DB_PASSWORD = settings_value\n",
        "connect(host=host, user=user, password=chosen)",
        '"host=localhost user=app password=gardenshed"',
        'f"host={host} user=app password={password}"',
    ],
)
def test_what_is_usually_no_secret_is_not_guessed(template):
    assert not found(template)


@pytest.mark.parametrize(
    "template", ["sk_test_{alnum:24}", "AWS_SECRET_ACCESS_KEY={base64:40}", 'token = "{hex:32}"']
)
def test_chance_seldom_hides_a_random_secret(template):
    assert sum(bool(found(template, seed)) for seed in range(500)) >= 490


@pytest.mark.parametrize("path", ["tests/login.py", "src/login.spec.ts", ".env.example", "locales/nl.json"])
def test_a_password_of_words_is_made_up_in_a_sample(path):
    line = b'password = "GardenShed2025"'
    assert KeySearch().scan(line, "src/login.py").keys
    assert not KeySearch().scan(line, path).keys


def test_the_prefix_of_a_guess_is_only_the_telling_part_of_its_name():
    [key] = found('mailApiKey = "{alnum:20}"')
    assert key.prefix == 'ApiKey = "'
