package finding

import "github.com/argocd-roster/roster/generator/diag"

// Rule is one kind of finding. An error stops the output. A warning does so only under --strict, and a
// comment can silence it.
type Rule struct {
	Name        string
	Severity    diag.Severity
	Description string // in Markdown: when the rule is reported
}

// Is reports whether a finding is of this rule.
func (r *Rule) Is(f diag.Finding) bool { return f.Rule == r.Name }

// Group is the rules on one subject, and a section of docs/reference.md.
type Group struct {
	Title, Intro string
	Rules        []*Rule
}

func (g *Group) error(name, description string) *Rule { return g.add(name, diag.Error, description) }

func (g *Group) warning(name, description string) *Rule {
	return g.add(name, diag.Warning, description)
}

func (g *Group) add(name string, severity diag.Severity, description string) *Rule {
	rule := &Rule{Name: name, Severity: severity, Description: description}
	g.Rules = append(g.Rules, rule)
	return rule
}

// Named returns the rule of a finding, by its name.
func Named(name string) *Rule {
	for _, group := range Groups {
		for _, rule := range group.Rules {
			if rule.Name == name {
				return rule
			}
		}
	}
	return nil
}
