package gotmpl

import (
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"maps"
	"math/big"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"text/template"
	"time"
	_ "unsafe" // for go:linkname

	"github.com/argocd-roster/roster/internal/core/lists"
)

// Seed fixes the random values, the clock and the order of keys that a chart sees, so that two renders differ only if
// their input does. Anyone can work out such a value, so a seeded render must never be applied.
type Seed int

// The seeds. What differs between the first and the second is what differs from one real render to the next.
const (
	Unseeded Seed = iota
	FirstSeed
	SecondSeed
)

// Other is the seed for a second render of the same input.
func (s Seed) Other() Seed {
	if s == Unseeded {
		return Unseeded
	}
	return SecondSeed
}

// sprigFunctions is the table that Helm copies for each render. Helm 3 has no option to replace a function.
//
//go:linkname sprigFunctions github.com/Masterminds/sprig/v3.genericMap
var sprigFunctions map[string]any

// Use seeds sprig's functions until the result is called, which reports whether a template may have called any of
// them. Call it only in a worker, which runs one task at a time.
func (s Seed) Use() (restore func() (wasUsed bool)) {
	original, isUsed := sprigFunctions, s == Unseeded
	if s != Unseeded {
		sprigFunctions = maps.Clone(original)
		for _, seeded := range []template.FuncMap{s.keyOrder(), s.clock(original), s.random(original)} {
			for name, function := range seeded {
				sprigFunctions[name] = watched(function, func() { isUsed = true })
			}
		}
	}
	return func() bool {
		sprigFunctions = original
		return isUsed
	}
}

// watched returns the same function, which also calls notice.
func watched(function any, notice func()) any {
	inner := reflect.ValueOf(function)
	return reflect.MakeFunc(inner.Type(), func(arguments []reflect.Value) []reflect.Value {
		notice()
		if inner.Type().IsVariadic() {
			return inner.CallSlice(arguments)
		}
		return inner.Call(arguments)
	}).Interface()
}

func (s Seed) keyOrder() template.FuncMap {
	keys := func(dicts ...map[string]any) []string {
		all := []string{}
		for _, dict := range dicts {
			own := slices.Sorted(maps.Keys(dict))
			if s == SecondSeed {
				slices.Reverse(own)
			}
			all = append(all, own...)
		}
		return all
	}
	values := func(dict map[string]any) []any {
		return lists.Map(keys(dict), func(key string) any { return dict[key] })
	}
	return template.FuncMap{"keys": keys, "values": values}
}

// now differs between the seeds by as much as between two syncs, so that a year or a day is not taken to be random.
func (s Seed) now() time.Time {
	const betweenSyncs = time.Hour + time.Minute + time.Second + time.Millisecond
	return time.Date(2027, time.January, 1, 0, 0, 0, 0, time.UTC).Add(time.Duration(s) * betweenSyncs)
}

func (s Seed) clock(original map[string]any) template.FuncMap {
	// Sprig reads a value of any other type as the current time.
	orNow := func(date any) any {
		switch date.(type) {
		case time.Time, *time.Time, int64, int, int32:
			return date
		}
		return s.now()
	}
	inZone := func(layout string, date any, zone string) string {
		return original["dateInZone"].(func(string, any, string) string)(layout, orNow(date), zone)
	}
	ago := func(date any) string {
		then, _ := time.Parse(time.RFC3339, inZone(time.RFC3339, date, "UTC")) // it was formatted so just now
		return s.now().Sub(then).Round(time.Second).String()
	}
	round := func(duration any) string {
		if _, isDate := duration.(time.Time); isDate {
			duration = ago(duration)
		}
		return original["durationRound"].(func(any) string)(duration)
	}
	return template.FuncMap{
		"now": s.now, "ago": ago, "durationRound": round, "dateInZone": inZone, "date_in_zone": inZone,
		"date":           func(layout string, date any) string { return inZone(layout, date, "Local") },
		"htmlDate":       func(date any) string { return inZone(time.DateOnly, date, "Local") },
		"htmlDateInZone": func(date any, zone string) string { return inZone(time.DateOnly, date, zone) },
	}
}

// random wraps each of sprig's random functions. The real one still runs, so that its errors stay, and its result
// is replaced by one of the same form. That depends only on the seed, the arguments, and how often they were used.
func (s Seed) random(original map[string]any) template.FuncMap {
	functions, calls := template.FuncMap{}, map[string]int{}
	for name, function := range original {
		if !randomFunction.MatchString(name) {
			continue
		}
		sprigs := reflect.ValueOf(function)
		functions[name] = reflect.MakeFunc(sprigs.Type(), func(arguments []reflect.Value) []reflect.Value {
			results := sprigs.Call(arguments)
			call := fmt.Sprintf("%s %q", name, lists.Map(arguments, func(argument reflect.Value) string { return fmt.Sprint(argument) }))
			calls[call]++
			random := rand.NewChaCha8(sha256.Sum256(fmt.Append(nil, s, call, calls[call])))
			results[0] = redraw(name, results[0], arguments, rand.New(random))
			return results
		}).Interface()
	}
	return functions
}

// redraw returns a value with the form of a random function's result.
func redraw(function string, result reflect.Value, arguments []reflect.Value, random *rand.Rand) reflect.Value {
	switch {
	case result.Kind() == reflect.Struct:
		pair := reflect.New(result.Type()).Elem()
		certificate, key := drawCertificate(random)
		pair.FieldByName("Cert").SetString(certificate)
		pair.FieldByName("Key").SetString(key)
		return pair
	case function == "genPrivateKey":
		_, key := drawCertificate(random)
		return reflect.ValueOf(key)
	case function == "randInt":
		low, high := int(arguments[0].Int()), int(arguments[1].Int())
		return reflect.ValueOf(low + random.IntN(high-low))
	case function == "shuffle":
		characters := []rune(arguments[0].String())
		random.Shuffle(len(characters), reflect.Swapper(characters))
		return reflect.ValueOf(string(characters))
	}
	return reflect.ValueOf(redrawText(function, result.String(), random))
}

func redrawText(function, text string, random *rand.Rand) string {
	const saltAndHash = 53 // the end of a bcrypt hash
	alphabet, kept, start := "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ", "", 0
	switch function {
	case "randNumeric":
		alphabet = "123456789"
	case "uuidv4":
		alphabet, kept = "0123456789abcdef", "-"
	case "randBytes", "encryptAES":
		kept = "=" // the padding of base64
	case "bcrypt", "htpasswd":
		start = max(0, len(text)-saltAndHash)
	}
	drawn := []byte(text)
	for i := start; i < len(drawn); i++ {
		if !strings.Contains(kept, text[i:i+1]) {
			drawn[i] = alphabet[random.IntN(len(alphabet))]
		}
	}
	return string(drawn)
}

// drawCertificate returns a real pair, since a chart may sign with it. An Ed25519 signature has no random part.
func drawCertificate(random *rand.Rand) (certificate, key string) {
	seed := sha256.Sum256(fmt.Append(nil, random.Uint64()))
	private := ed25519.NewKeyFromSeed(seed[:])
	own := &x509.Certificate{SerialNumber: big.NewInt(1), IsCA: true, BasicConstraintsValid: true}
	signed, _ := x509.CreateCertificate(nil, own, own, private.Public(), private) // neither call has input that could fail
	encoded, _ := x509.MarshalPKCS8PrivateKey(private)
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: signed})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: encoded}))
}
