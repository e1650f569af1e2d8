package importer

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"pgregory.net/rapid"

	"github.com/argocd-roster/roster/generator/diag"
	"github.com/argocd-roster/roster/internal/core/yamlout"
	"github.com/argocd-roster/roster/internal/testutil/seeded"
)

func registrationsOf(roster []byte) (text []byte) {
	for _, m := range generate(roster).Manifests {
		if m.Cluster != nil {
			text = yamlout.Append(append(text, "---\n"...), m.Object())
		}
	}
	return text
}

func TestImportOfGeneratedOutputGivesTheSameObjects(t *testing.T) {
	seeded.Check(t, func(t *rapid.T) {
		want := registrationsOf([]byte(seeded.Roster(seeded.Clusters().Draw(t, "clusters"))))
		purpose := rapid.SampledFrom([]string{"", "purpose"}).Draw(t, "purpose")
		result, err := Import(Options{Paths: []string{"-"}, Stdin: bytes.NewReader(want), PurposeFrom: purpose})
		if err != nil || len(result.Deposits) > 0 {
			t.Fatalf("%v %v", err, result)
		}
		if got := registrationsOf(result.Roster); !bytes.Equal(got, want) {
			t.Fatalf("%v\n%s\ngot\n%s\nwant\n%s", result.Findings, result.Roster, got, want)
		}
	})
}

func FuzzImport(f *testing.F) {
	for _, script := range []string{"import", "import-credentials"} {
		text, _ := os.ReadFile("../../cli/testdata/commands/" + script + ".txtar")
		for _, file := range txtar.Parse(text).Files {
			f.Add(string(file.Data), uint16(0), uint8(0))
		}
	}
	f.Fuzz(func(t *testing.T, input string, place uint16, odd uint8) {
		input = seeded.Spoil(input, place, odd)
		if strings.Contains(input, "certificate") && strings.Contains(input, "contexts") {
			return // a kubeconfig can name a file to read, which must not be left to chance
		}
		result, err := Import(Options{Paths: []string{"-"}, Stdin: strings.NewReader(input)})
		if errors.Is(err, ErrNothing) {
			return
		} else if err != nil {
			t.Fatal(err)
		}
		if diag.HasErrors(result.Findings) != (result.Roster == nil) || result.Roster != nil && len(registrationsOf(result.Roster)) == 0 {
			t.Fatalf("%v beside\n%s", result.Findings, result.Roster)
		}
	})
}
