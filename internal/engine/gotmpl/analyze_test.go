package gotmpl

import (
	"slices"
	"strings"
	"testing"
)

func TestWhatATemplateComputesWith(t *testing.T) {
	// Each use is its path, with /** if all below it counts.
	for text, want := range map[string]string{
		`{{ .a.b }} {{ .c | quote }} {{ toYaml .d | nindent 2 }} {{ printf "%s-%v" .e .f }}`: "",

		`{{ eq .component "server" }}`:                            "component/**",
		`{{ toJson . | len }}`:                                    "/**",
		`{{ printf "%.3s" .a }}`:                                  "a/**",
		`{{ if .a }}{{ .b }}{{ end }}`:                            "a",
		`{{ hasKey .a "b" }}`:                                     "a",
		`{{ index .a "b" "c" | upper }}`:                          "a.b.c/**",
		`{{ index .a .b | upper }}`:                               "a.\x00some/** b/**",
		`{{ dig "a" "b" .c . | upper }}`:                          "a.b/** c/**",
		`{{ with .a }}{{ upper .b }}{{ upper $.c }}{{ end }}`:     "a a.b/** c/**",
		`{{ range $k, $v := .a }}{{ upper $v.b }}{{ end }}`:       "a.\x00each.b/**",
		`{{ $l := default dict .a }}{{ upper $l.b }}`:             "a.b/**",
		`{{ $d := dict "k" .a }}{{ upper $d.k }}`:                 "a/**",
		`{{ $d := dict }}{{ $_ := set $d "k" .a }}{{ $d.k }}`:     "a/**",
		`{{ $d := dict }}{{ $_ := merge $d .a }}{{ upper $d.b }}`: "a.b/**",
		`{{ define "t" }}{{ . }}{{ end }}{{ template "t" .a }}`:   "a/**",

		// A merge into a map with two names changes both.
		`{{ $d := dict }}{{ $e := $d }}{{ $_ := merge $e .a }}{{ upper $d.b }}`: "a/**",
		`{{ $d := dict }}{{ $e := $d }}{{ $_ := merge $d .a }}{{ upper $e.b }}`: "a/**",
		`{{ with $d := dict "k" 1 }}{{ $_ := merge . $.a }}{{ $d.b }}{{ end }}`: "a/**",

		`{{ $x := "" }}{{ range 2 }}{{ upper $x }}{{ $x = $.a }}{{ end }}`: "a/**",
		`{{ $x := . }}{{ range 9 }}{{ $x = $x.a }}{{ end }}`:               "/**", // it gives up, and assumes the worst
	} {
		analysis, err := Analyze(Template{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, use := range analysis.Uses {
			if use.Exists {
				continue
			}
			path := strings.Join(use.Path, ".")
			if use.Deep {
				path += "/**"
			}
			got = append(got, path)
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestWhichKeysATemplateReads(t *testing.T) {
	// A field is its path. A path that ends in ? counts by whether it exists, and with /**? so does all below it.
	for text, want := range map[string]string{
		`{{ .a.b }} {{ .a.b }}`:                   "a.b",
		`{{ $l := .a }}{{ $l.b }}`:                "a a.b",
		`{{ index .a "b" }}`:                      "a a.b",
		`{{ index .a .b }}`:                       "a a.\x00some a.\x00some? b",
		`{{ range .a }}{{ end }}`:                 "a a.\x00each a.\x00each?",
		`{{ len .a }}`:                            "a a.\x00each a.\x00each?",
		`{{ $d := dict "k" .a }}{{ $d.k.other }}`: "a a/**?",
	} {
		analysis, err := Analyze(Template{Text: text})
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, field := range analysis.Fields {
			got = append(got, strings.Join(field, "."))
		}
		for _, use := range analysis.Uses {
			switch path := strings.Join(use.Path, "."); {
			case use.Exists && use.Deep:
				got = append(got, path+"/**?")
			case use.Exists:
				got = append(got, path+"?")
			}
		}
		if slices.Sort(got); strings.Join(got, " ") != want {
			t.Errorf("%s: got %q, want %q", text, got, want)
		}
	}
}

func TestAnUnstableFunctionIsFoundOnlyWhereItIsCalled(t *testing.T) {
	for text, want := range map[string]string{
		`{{ now | date "2006" }}`:                       "now",
		`{{ define "t" }}{{ randAlpha 3 }}{{ end }}`:    "randAlpha",
		`now {{ .now }} {{ "uuidv4" }} {{/* genCA */}}`: "",
	} {
		analysis, err := Analyze(Template{Text: text})
		if err != nil || analysis.Unstable != want {
			t.Errorf("%s: got %+v, %v", text, analysis, err)
		}
	}
}
