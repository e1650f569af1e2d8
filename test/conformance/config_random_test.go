package conformance

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"

	argocd "github.com/argoproj/argo-cd/v2/pkg/apis/application/v1alpha1"
)

var (
	seed    = flag.Uint64("seed", 1, "seed of the random configs")
	configs = flag.Int("configs", 5000, "number of random configs")
)

func TestGuardAgreesWithArgoCD(t *testing.T) {
	east := register(t, configRoster)
	random := rand.New(rand.NewPCG(*seed, 0))
	var good, bad int
	for range *configs {
		writer := configWriter{random: random}
		config := writer.value(reflect.TypeFor[argocd.ClusterConfig]())
		_, undecodable := decodeConfig([]byte(config))
		secret, refused := east.render(store{"east": config})

		switch {
		case refused == nil && undecodable != nil:
			t.Fatalf("let through %s\nArgo CD: %v", config, undecodable)
		case refused == nil && string(secret.Data["config"]) != config:
			t.Fatalf("changed %s\ninto %s", config, secret.Data["config"])
		case refused != nil && strings.Contains(refused.Error(), canary):
			t.Fatalf("the error for %s repeats the secret: %v", config, refused)
		case refused != nil && !writer.odd:
			// An odd config that happens to decode may go either way.
			t.Fatalf("refused the good config %s\n%v", config, refused)
		case undecodable != nil:
			bad++
		case !writer.odd:
			good++
		}
	}
	t.Logf("%d good and %d undecodable configs", good, bad)
	if least := *configs / 5; good < least || bad < least {
		t.Errorf("want at least %d of each", least)
	}
}

// configWriter writes random JSON for one of Argo CD's types, so a field that
// upstream adds is covered as soon as the module is upgraded. It writes text,
// as a map could not hold a repeated key.
type configWriter struct {
	random *rand.Rand
	odd    bool // whether it strayed from the type
}

func (w *configWriter) pick(choices ...string) string {
	return choices[w.random.IntN(len(choices))]
}

// stray decides, one time in n, to write something odd.
func (w *configWriter) stray(n int) bool {
	if w.random.IntN(n) > 0 {
		return false
	}
	w.odd = true
	return true
}

func (w *configWriter) value(of reflect.Type) string {
	secret := `"` + canary + `"`
	if w.stray(16) {
		return w.pick(`null`, `0`, `1.5`, `1e999`, `true`, `false`, `""`, secret, `[]`, `[1]`, `[256]`, `[null]`,
			`[`+secret+`]`, `[[]]`, `{}`, `{`+secret+`:1}`, `{"a":`+secret+`}`, `{"a":{}}`, canary)
	}
	switch kind := of.Kind(); {
	case of == reflect.TypeFor[[]byte]():
		return w.base64()
	case kind == reflect.Pointer:
		return w.value(of.Elem())
	case kind == reflect.Bool:
		return w.pick(`true`, `false`)
	case kind == reflect.String:
		return w.pick(secret, `"é\u00e9"`, `"a\\"`, `"\":\"{[,"`, `":"`, `"insecure"`, `"{{ . }}"`)
	case kind == reflect.Slice:
		items := make([]string, w.random.IntN(3))
		for i := range items {
			items[i] = w.value(of.Elem())
		}
		return "[" + strings.Join(items, ",") + "]"
	case kind == reflect.Map:
		var members []string
		for _, key := range []string{canary, "a", "A", "insecure"}[:w.random.IntN(5)] {
			members = append(members, w.members(func() string { return key }, of.Elem())...)
		}
		return w.object(members)
	case kind == reflect.Struct:
		return w.fields(of)
	}
	panic("no random value for " + of.String())
}

func (w *configWriter) fields(of reflect.Type) string {
	var members []string
	for field := range of.Fields() {
		if w.random.IntN(2) == 0 {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			members = append(members, w.members(func() string { return w.spell(name) }, field.Type)...)
		}
	}
	if w.random.IntN(8) == 0 {
		members = append(members, `"unknown":`+w.pick(`1`, `null`, `[{"caData":"!"}]`, `{"insecure":"a"}`))
	}
	return w.object(members)
}

// members writes a key and its value, and now and then the key again.
func (w *configWriter) members(key func() string, of reflect.Type) []string {
	members := []string{`"` + key() + `"` + w.pick(":", ": ", " :\n") + w.value(of)}
	if w.stray(30) {
		members = append(members, `"`+key()+`":`+w.pick(w.value(of), `1`, `null`))
	}
	return members
}

func (w *configWriter) object(members []string) string {
	w.random.Shuffle(len(members), func(i, j int) { members[i], members[j] = members[j], members[i] })
	return "{" + strings.Join(members, w.pick(",", ", ", ",\n\t")) + "}"
}

// spell returns one of the spellings that Go's decoder takes for name.
func (w *configWriter) spell(name string) string {
	switch w.random.IntN(12) {
	case 0:
		return strings.ToUpper(name)
	case 1:
		return strings.ToLower(name)
	case 2:
		return strings.NewReplacer("s", "\u017f", "k", "\u212a").Replace(name)
	case 3:
		return fmt.Sprintf(`\u%04x%s`, name[0], name[1:])
	}
	return name
}

func (w *configWriter) base64() string {
	if !w.stray(5) {
		return w.pick(`""`, `"YQ=="`, `"YWI="`, `"+/+/"`, `"YWJj\nYQ==\n"`, `"`+canary+`AAA"`)
	}
	text := ""
	for range w.random.IntN(6) {
		text += w.pick("Y", "YQ", "YWJj", "=", "==", `\n`, `\r`, " ", "-", "_", canary)
	}
	return `"` + text + `"`
}
