package mask_test

import (
	"encoding/base64"
	"fmt"
	"net/url"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
	"sigs.k8s.io/yaml"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
)

const fake = "NEVER-PRINT-THIS"

func table(t testing.TB, name string) []string {
	data, err := os.ReadFile("testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	_, body, _ := strings.Cut(string(data), "model-labelled.\n")
	var files []string
	for line := range strings.Lines(body) {
		isHeading := name == "planted.txt" && !strings.Contains(line, "§")
		if !isHeading {
			files = append(files, strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "¶", "\n"))
		}
	}
	return files
}

func encode(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

func parse(t *testing.T, text string) (obj object.Object) {
	if err := yaml.Unmarshal([]byte(text), &obj); err != nil {
		t.Fatal(err)
	}
	return obj
}

func TestPlantedSecretsAreHidden(t *testing.T) {
	for _, form := range table(t, "planted.txt") {
		for _, secret := range []string{fake, "fakeword", "Fake7Fake8Fake9"} {
			file := strings.ReplaceAll(form, "§", secret)
			if shown := mask.Value("file", file); strings.Contains(shown, secret) {
				t.Errorf("%q is shown as %q", file, shown)
			}
			if shown := mask.Value("file", encode(file)); shown != mask.Hidden {
				t.Errorf("%q is shown in base64", file)
			}
		}
	}
}

func TestHarmlessFilesAreShown(t *testing.T) {
	for _, file := range table(t, "harmless.txt") {
		if shown := mask.Value("file", file); shown != file {
			t.Errorf("%q is shown as %q", file, shown)
		}
	}
}

func TestOnlyTheSecretIsHidden(t *testing.T) {
	for _, want := range []string{
		`{"useToken": false, "token": (hidden), "title": "Orders"}`,
		"Server=db;Password=(hidden);Encrypt=true",
		"Password=(hidden)\nServer=db",
		"https://a.test/?token=(hidden)&page=2",
		"host=db password=(hidden) sslmode=require",
		"--password=(hidden) --verbose",
		"{password: (hidden), user: a}",
		"machine a.test login bot password (hidden) account b",
		"<password>(hidden)</password><user>a</user>",
		"kind: Secret\ndata:\n  a: (hidden)\ntype: Opaque\n",
	} {
		if got := mask.Value("file", strings.ReplaceAll(want, mask.Hidden, fake)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAWeakKeyHidesOnlyWhatIsNoName(t *testing.T) {
	for value, isHidden := range map[string]bool{fake: true, "f4k3f4k3f4k3": true, "db-login-v2": false, "tls.crt": false} {
		if shown := mask.Value("key", value); (shown == mask.Hidden) != isHidden {
			t.Errorf("%s is shown as %s", value, shown)
		}
	}
}

func TestBinaryAndWrappedBase64(t *testing.T) {
	wrapped := encode(strings.Repeat("padding ", 12) + "\n-----BEGIN PRIVATE KEY-----\n" + fake)
	for _, text := range []string{
		encode("\x30\x82\x04\xbd\x02\x01\x00" + strings.Repeat("fake", 10)),
		encode("bot:" + fake),
		encode(encode("password: " + fake)),
		wrapped[:64] + "\n  " + wrapped[64:128] + "\n  " + wrapped[128:],
	} {
		if shown := mask.Value("file", text); shown != mask.Hidden {
			t.Errorf("%q is shown as %q", text, shown)
		}
	}
}

func secretsOf(data map[string]string) *mask.Secrets {
	encoded := object.Object{}
	for key, value := range data {
		encoded[key] = encode(value)
	}
	secrets := mask.NewSecrets()
	secrets.AddObject(object.Object{"kind": "List", "items": []any{object.Object{"kind": "Secret", "data": encoded}}})
	return secrets
}

func TestAValueOfASecretIsHiddenElsewhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		value := rapid.StringMatching(`F[a-z]{2}7[!-#%-z]{4,150}`).Draw(t, "value")
		prefix, suffix := rapid.StringMatching(`[a-z]{0,9}`).Draw(t, "prefix"), rapid.StringMatching(`[a-z]{0,9}`).Draw(t, "suffix")
		secrets := secretsOf(map[string]string{"a": value + "\n"})
		if shown := secrets.Value("", prefix+value+suffix); !strings.Contains(shown, mask.Hidden) || strings.Contains(shown, value[:8]) {
			t.Errorf("it is shown as %q", shown)
		}
		for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding} {
			text := suffix + encoding.EncodeToString([]byte(prefix+value+suffix))
			if shown := secrets.Value("", text); shown != mask.Hidden {
				t.Errorf("%q is shown as %q", text, shown)
			}
		}
	})
}

func TestPartsAndEncodingsOfASecret(t *testing.T) {
	secrets := secretsOf(map[string]string{
		"a": `fake"&word 1`, "url": "postgres://shop:FAKE-IN-URL@db/shop", "word": "fakeword", "pin": "907531",
		"env": "LEVEL=info\nLOGIN=FAKE-IN-FILE\n", "lines": "FAKE-LINE-1\nFAKE-LINE-2\n",
	})
	for _, text := range []string{
		url.QueryEscape(`fake"&word 1`), `fake\"&word 1`, "FAKE-IN-URL", "fakeword", encode("fakeword"), "FAKE-IN-FILE",
		"FAKE-LINE-2", "907531",
	} {
		if shown := secrets.Value("", "run --with="+text+" now"); shown != "run --with=(hidden) now" {
			t.Errorf("%q is shown as %q", text, shown)
		}
	}
}

func TestOrdinaryValuesOfASecretShredNothing(t *testing.T) {
	secrets := secretsOf(map[string]string{
		"tls": "true", "port": "5432", "password": "postgres", "username": "orders", "host": "shop-db", "a": "nginx", "b": "",
		"config": "level: info\nserver:\n  port: 8080\n",
	})
	secrets.AddName("shop-db")
	secrets.AddObject(parse(t, `{kind: Secret, metadata: {labels: {argocd.argoproj.io/secret-type: repository}},
		stringData: {url: "https://git.example.test/fleet"}}`))
	for _, text := range []string{
		"true", "5432", "postgres", "postgres:16", "orders", "shop-db:5432", "nginx:1.27", "/etc/nginx", "level: info",
		"port: 8080", "https://git.example.test/fleet",
	} {
		if shown := secrets.Value("", text); shown != text {
			t.Errorf("%q is shown as %q", text, shown)
		}
	}
}

func TestObjects(t *testing.T) {
	secrets := secretsOf(map[string]string{"a": "FAKE-1", "b": "FAKE-2"})
	for name, c := range map[string]struct{ before, after, wantBefore, wantAfter string }{
		"a changed value is marked": {
			`{a: x FAKE-1, b: FAKE-1}`, `{a: x FAKE-2, b: FAKE-1}`,
			`{a: x (hidden), b: (hidden)}`, `{a: "x (hidden, changed)", b: (hidden)}`,
		},
		"values that swap places": {
			`{a: [FAKE-1, FAKE-2]}`, `{a: [FAKE-2, FAKE-1]}`,
			`{a: [(hidden), (hidden)]}`, `{a: ["(hidden, changed)", "(hidden, changed)"]}`,
		},
		"the next value of a secret field": {`{a: FAKE-1}`, `{a: FAKE-3}`, `{a: (hidden)}`, `{a: "(hidden, changed)"}`},
		"a secret as a key":                {`{FAKE-1: a}`, `{FAKE-2: a}`, `{(hidden) 1: a}`, `{"(hidden, changed) 1": a}`},
		"only the changed lines of a file": {
			`{a: "1\n2\n3\n4\n", b: "5\n"}`, `{a: "1\n2\nthree\n4\n", b: "5\n"}`,
			`{a: "(2 unchanged lines)\n3\n(1 unchanged line)\n", b: "(1 unchanged line)\n"}`,
			`{a: "(2 unchanged lines)\nthree\n(1 unchanged line)\n", b: "(1 unchanged line)\n"}`,
		},
		"a new secret line marks no other": {
			`{a: "token=FAKE-1\n"}`, `{a: "password=FAKE-2\ntoken=FAKE-1\n"}`,
			`{a: "(1 unchanged line)\n"}`, `{a: "password=(hidden, changed)\n(1 unchanged line)\n"}`,
		},
	} {
		before, after := secrets.Objects(parse(t, c.before), parse(t, c.after))
		if !object.Equal(before, parse(t, c.wantBefore)) || !object.Equal(after, parse(t, c.wantAfter)) {
			t.Errorf("%s: got %q and %q", name, before, after)
		}
	}
}

func TestVersionsThatDifferStillDiffer(t *testing.T) {
	secrets := secretsOf(map[string]string{"a": "FAKE-1", "b": "FAKE-2"})
	parts := rapid.SampledFrom([]string{"FAKE-1", "FAKE-2", "password", "=", ": ", " ", "\n", "a", `"`})
	text := rapid.Map(rapid.SliceOfN(parts, 0, 6), func(parts []string) any { return strings.Join(parts, "") })
	rapid.Check(t, func(t *rapid.T) {
		version := rapid.MapOfN(rapid.SampledFrom([]string{"a", "token", "FAKE-1"}), text, 1, 2)
		before, after := version.Draw(t, "before"), version.Draw(t, "after")
		if object.Equal(secrets.Objects(before, after)) != object.Equal(before, after) {
			t.Error("masking decides whether they differ")
		}
	})
}

func TestURL(t *testing.T) {
	for address, want := range map[string]string{
		"https://bot:FAKE@a.test/r.git":         "https://a.test/r.git",
		"https://FAKE@a.test/r?ref=v1&sig=FAKE": "https://a.test/r?ref=v1",
		"https://bot:FA/K E@a.test/r":           "https://a.test/r",
		"https://bot:F@K/E@a.test/r":            "https://a.test/r",
		"https://bot:FAKE@a.test/chart@1/a":     "https://a.test/chart@1/a",
		"ssh://git:FAKE@a.test/r":               "ssh://a.test/r",
		"bot:FAKE@a.test:3128":                  "a.test:3128",
		"ssh://git@a.test/r":                    "ssh://git@a.test/r",
		"git@a.test:team/r.git":                 "git@a.test:team/r.git",
		"oci://a.test:5000/r@sha256:00":         "oci://a.test:5000/r@sha256:00",
		"https://[::1]:6443":                    "https://[::1]:6443",
	} {
		if got := mask.URL(address); got != want {
			t.Errorf("%s: got %s, want %s", address, got, want)
		}
	}
}

func TestMessagesKeepTheirWords(t *testing.T) {
	for _, want := range []string{
		`cannot read the token: permission denied`,
		`Secret shop-1 is synced twice`,
		`execution error at (c/templates/a.yaml:3:4): auth.password: is required`,
		`cannot get https://(hidden)@a.test/r: bad option password=(hidden) here`,
		`got map[host:db password:(hidden)`,
	} {
		if got := mask.Message(strings.ReplaceAll(want, mask.Hidden, fake)); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestALineIsQuotedUpToItsSecret(t *testing.T) {
	filler := strings.Repeat("  a: b\n", 200)
	file := mask.NewFile("kind: Secret\ndata:\n" + filler + "  login: " + fake + "\n---\nspec:\n" + filler + "  token: |\n    " + fake + "\n  c: d")
	for number, want := range map[int]string{1: "kind: Secret", 203: "  login: ", 300: "  a: b", 407: "", 408: "  c: d", 409: ""} {
		if got := file.BeforeSecret(number); got != want {
			t.Errorf("line %d: got %q, want %q", number, got, want)
		}
	}
}

func FuzzValue(f *testing.F) {
	for _, form := range table(f, "planted.txt") {
		f.Add(strings.ReplaceAll(form, "§", fake))
	}
	f.Fuzz(func(t *testing.T, text string) {
		secrets := mask.NewSecrets()
		secrets.Add("", text)
		secrets.Add("", fake)
		for _, shown := range []string{secrets.Value("", text), secrets.Message(text)} {
			if strings.Contains(shown, fake) {
				t.Errorf("got %q", shown)
			}
		}
		if line := mask.NewFile(text).BeforeSecret(1); !strings.HasPrefix(text, line) || len(mask.URL(text)) > len(text) {
			t.Errorf("got %q and %q", line, mask.URL(text))
		}
	})
}

// BenchmarkValue shows that the time for each byte does not grow with the input, also where one line repeats a key.
func BenchmarkValue(b *testing.B) {
	secrets := mask.NewSecrets()
	for i := range 10000 {
		secrets.Add("a", fmt.Sprint("FAKE-", i))
	}
	for name, unit := range map[string]string{
		"harmless": strings.Join(table(b, "harmless.txt"), "\n"), "switches": "token=false,", "words": "password ", "base64": "QUJD",
		"open quotes": `key="`, "escaped quotes": "key=\\\"a\n", "schemes": "a://b:@", "commands": "curl mysql ", "tags": "<key>",
		"JSON": `{"token": "a"},`, "sections": "kind: Secret\ndata:\n", "prefixes": "FAKE", "assignments": "token=a ",
		"hooks": "://a/hook", "flags": "--key a ",
	} {
		for _, size := range []int{1 << 16, 1 << 19} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprint(name, "/", size), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					secrets.Value("", text)
				}
			})
		}
	}
}

func TestOneSecretDoesNotHideItsNeighboursInAList(t *testing.T) {
	secrets := mask.NewSecrets()
	secrets.Add("password", "hunter2-hunter2")
	rules := func(names ...string) object.Object {
		return object.Object{"rules": lists.Map(names, func(name string) any { return object.Object{"alert": name} })}
	}
	_, after := secrets.Objects(rules("Watchdog", "hunter2-hunter2"), rules("Watchdog", "hunter2-hunter2", "rotated"))
	if want := rules("Watchdog", mask.Hidden, mask.Changed); !object.Equal(after, want) {
		t.Errorf("got %v, want %v", after, want)
	}
}
