package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/argocd"
)

// fieldsOf returns the path of each field that has no fields of its own. The items of a list have the list's path.
func fieldsOf(s *schema, path ...string) (all [][]string) {
	if s.Items != nil {
		return fieldsOf(s.Items, path...)
	}
	for name, field := range s.Properties {
		all = append(all, fieldsOf(field, append(slices.Clip(path), name)...)...)
	}
	if len(all) == 0 {
		return [][]string{path}
	}
	return all
}

func releaseOf(t *testing.T, module string) (v fleet.Version) {
	t.Helper()
	_, version, _ := strings.Cut(module, "@")
	if _, err := fmt.Sscanf(version, "v%d.%d.%d", &v.Major, &v.Minor, &v.Patch); err != nil {
		t.Fatal(err)
	}
	return v
}

func TestEveryFieldOfArgoCDHasARow(t *testing.T) {
	for _, kind := range []string{argocd.KindApplication, argocd.KindApplicationSet, argocd.KindAppProject} {
		firstSeen := map[string]fleet.Version{}
		for i, module := range argoCDModules {
			spec, err := loadSpec(module, "manifests/crds/"+strings.ToLower(kind)+"-crd.yaml", "v1alpha1")
			if err != nil {
				t.Fatal(err)
			}
			for _, path := range fieldsOf(spec, "spec") {
				name, row := strings.Join(path, "."), argocd.RowOf(kind, path...)
				if _, isSeen := firstSeen[name]; isSeen {
					continue
				}
				firstSeen[name] = releaseOf(t, module)
				// A block that is new as a whole shares its rows with an older one.
				isInNewBlock := slices.Contains(path, "drySource") || slices.Contains(path, "oci")
				isTooEarly := i > 0 && row.Since().In(releaseOf(t, argoCDModules[i-1])) && strings.HasPrefix(string(row), "modelled")
				switch {
				case row == "":
					t.Errorf("%s %s has no row", kind, name)
				case argocd.RowOf(kind, append(slices.Clip(path[:len(path)-1]), "unheardOf")...) == "modelled":
					t.Errorf("the row of %s %s would also cover a new field beside it", kind, name)
				case !row.Since().In(firstSeen[name]) || isTooEarly && !isInNewBlock:
					t.Errorf("%s %s is %q, and the first release here that has it is %v", kind, name, row, firstSeen[name])
				}
			}
		}
		if len(firstSeen) < 30 {
			t.Errorf("%s has only %d fields", kind, len(firstSeen))
		}
	}
}

var (
	documentedKey = regexp.MustCompile(`(?m)^  ([a-z][a-zA-Z]*(?:\.[\w.-]+)*):`)
	ownKey        = regexp.MustCompile(`(?:Annotation|AnnotationKey)\w* += "argocd\.argoproj\.io/([a-z-]+)"`)
)

func TestEverySettingAndAnnotationHasARow(t *testing.T) {
	for _, module := range argoCDModules {
		dir, err := moduleDir(module)
		if err != nil {
			t.Fatal(err)
		}
		check := func(section, file string, key *regexp.Regexp) {
			text, err := os.ReadFile(filepath.Join(dir, file))
			if _, data, hasData := strings.Cut(string(text), "\ndata:"); hasData {
				text = []byte(data)
			}
			matches := key.FindAllSubmatch(text, -1)
			if err != nil || len(matches) == 0 {
				t.Fatalf("%s of %s has no keys: %v", file, module, err)
			}
			for _, match := range matches {
				if argocd.RowOf(section, string(match[1])) == "" {
					t.Errorf("%s in %s of %s has no row", match[1], file, module)
				}
			}
		}
		for _, name := range []string{argocd.ConfigMap, argocd.ParamsConfigMap} {
			check(name, "docs/operator-manual/"+name+".yaml", documentedKey)
		}
		check(argocd.AnnotationsSection, "common/common.go", ownKey)
		check(argocd.AnnotationsSection, "pkg/apis/application/v1alpha1/application_annotations.go", ownKey)
	}
	for _, option := range argocd.KnownSyncOptions {
		if argocd.RowOf(argocd.SyncOptionsSection, option) == "" {
			t.Errorf("the sync option %s has no row", option)
		}
	}
}
