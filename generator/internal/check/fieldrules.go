package check

import (
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/fieldrule"
	"github.com/argocd-roster/roster/internal/core/finding"
)

// fieldRules refuses a rule that could never apply, since it would pass for a check.
func fieldRules(f *fleet.Fleet, found *finding.List) {
	const pathHint = `write it like spec.storage.size, spec.volumes[name].size or metadata.annotations."example.test/mode"`
	for i, rule := range f.FieldRules {
		add := func(field []string, format string, args ...any) finding.Draft {
			at := f.Source.Locate(append([]string{"fieldRules", strconv.Itoa(i)}, field...)...)
			return found.Add(finding.InvalidFieldRule, at, format, args...)
		}
		if strings.ContainsAny(rule.Group+rule.Kind, `/\[?! `) || rule.Group != strings.ToLower(rule.Group) {
			add([]string{"group"}, "%q is not an API group and a kind", rule.Group+"/"+rule.Kind).
				Hint(`write the group without a version, and "" for the core group; both may contain *`)
		}
		switch path, isValid := fieldrule.ParsePath(rule.Path); {
		case !isValid && rule.Rule != fleet.OnePerNamespace:
			add([]string{"path"}, "the rule %s needs a path, and %q is none", rule.Rule, rule.Path).Hint(pathHint)
		case path.IsSet() && (rule.Rule == fleet.Immutable || rule.Rule == fleet.OnlyGrows):
			add([]string{"path"}, "the rule %s cannot pair the old and the new items of this list", rule.Rule).
				Hint("name the key that tells them apart, as in volumes[name]")
		}
		if rule.Rule == fleet.ValueDeletes && rule.Value == "" {
			add([]string{"rule"}, "the rule %s needs a value", rule.Rule).
				Hint("add the value that makes the operator delete, such as value: absent")
		}
		for key, conditions := range map[string]map[string]string{"when": rule.When, "unless": rule.Unless} {
			for at, pattern := range conditions {
				if _, isValid := fieldrule.ParsePath(at); !isValid {
					add([]string{key, at}, "%q is not a path", at).Hint(pathHint)
				} else if _, err := fieldrule.Pattern(pattern); err != nil {
					add([]string{key, at}, "%q is not a regular expression", pattern).
						Hint("it takes the syntax of Go, and must match the whole value")
				}
			}
		}
	}
}
