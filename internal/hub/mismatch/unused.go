package mismatch

import (
	"encoding/json"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
)

var (
	templateTag = regexp.MustCompile(`(?s)\{\{.*?\}\}`)
	// A lone dot or dollar sign hands all parameters to a function, unless that function looks up a named key.
	passesEverything = regexp.MustCompile(`[\s({][.$][\s)}|]`)
	looksUpKey       = regexp.MustCompile(`\b(index|hasKey|get|dig)\b`)
)

// CheckUnusedParameters warns of each key under apps that no tag of the ApplicationSet mentions.
func CheckUnusedParameters(set *fleet.ApplicationSet, found *finding.List) {
	if len(set.Apps) == 0 {
		return
	}
	encoded, _ := json.Marshal([]any{set.Template, set.Spec}) // they were decoded from YAML or JSON
	tags := templateTag.FindAllString(string(encoded), -1)
	if slices.ContainsFunc(tags, func(tag string) bool { return passesEverything.MatchString(tag) && !looksUpKey.MatchString(tag) }) {
		return
	}
	allTags, reported := strings.Join(tags, " "), map[string]bool{}
	for i, app := range set.Apps {
		for _, key := range slices.Sorted(maps.Keys(object.Get[object.Object](app))) {
			if reported[key] || mentionsWord(allTags, key) {
				continue
			}
			reported[key] = true
			hint := "use it in the template, or remove it"
			if key == "select" {
				hint = "select applies to the whole ApplicationSet: give this app an ApplicationSet of its own"
			}
			found.Add(finding.UnusedParameter, set.Source.LocateKey("apps", strconv.Itoa(i), key),
				"the template of %s never uses %q", set.Name, key).Hint("%s", hint)
		}
	}
}

func mentionsWord(text, word string) bool {
	return strings.Contains(text, word) && regexp.MustCompile(`(^|\W)`+regexp.QuoteMeta(word)+`($|\W)`).MatchString(text)
}
