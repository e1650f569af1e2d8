// Package wrapper recognises a ConfigManagementPlugin that only wraps Kustomize, Helm or argocd-vault-plugin. Roster
// renders such a plugin's sources with its own engines, and never runs the plugin.
package wrapper

import (
	"slices"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lists"
)

// Tool is what a plugin renders with. Its values are those of rendersAs.
type Tool string

// The tools.
const (
	Kustomize Tool = "kustomize"
	Helm      Tool = "helm"
	Directory Tool = "directory"
)

// Wrapper is what a plugin amounts to.
type Wrapper struct {
	Tool Tool // "" for a plugin that does more than wrap one
	// Arguments follow `kustomize build` or `helm template`. Those for Helm may name environment variables.
	Arguments string
	// IsDeclared is set if only the roster says so. The plugin may then do anything with what an Application passes it.
	IsDeclared bool
	// Definition is what the repository says of it. When that changes, a plugin that is not a wrapper may give anything.
	Definition string
}

// Set is the plugins of one revision.
type Set struct {
	byName     map[string]Wrapper
	discovered []Wrapper // those that a source need not name
	// definitions has the text of each by its name, and that of all the discovered ones under "".
	definitions map[string][]string
}

// The variables that argocd-vault-plugin's manual passes to Helm, which most such plugins have copied.
const usualHelmArguments = "$ARGOCD_APP_NAME --include-crds $ARGOCD_ENV_HELM_ARGS $ARGOCD_ENV_helm_args -f " +
	inlineValues + "ARGOCD_ENV_HELM_VALUES"

// Declared returns the wrapper for an entry of the roster's plugins.
func Declared(plugin fleet.Plugin) Wrapper {
	w := Wrapper{Tool: Tool(plugin.RendersAs), Arguments: plugin.BuildOptions, IsDeclared: true}
	if w.Tool == Helm {
		w.Arguments = usualHelmArguments
	}
	return w
}

func (s *Set) add(d definition) {
	w := d.wrapper()
	s.definitions[d.name] = append(s.definitions[d.name], d.text)
	if earlier, isKnown := s.byName[d.name]; isKnown && earlier != w {
		w = Wrapper{} // two hubs may each have a plugin of this name
	}
	s.byName[d.name] = w
	if d.Discover != nil {
		s.discovered, s.definitions[""] = append(s.discovered, w), append(s.definitions[""], d.text)
	}
}

// Named returns the plugin of a name. Its tool is "" if it is not known.
func (s *Set) Named(name string) Wrapper {
	w := s.byName[name]
	w.Definition = s.definition(name)
	return w
}

// Discovered returns the plugin for a source that names none, and whose files suggest a tool. Roster cannot run the
// rules that pick one, so its tool is "" unless all that could fit agree.
func (s *Set) Discovered(suggested Tool) Wrapper {
	fitting := slices.Compact(lists.Filter(s.discovered, func(w Wrapper) bool {
		return w.Tool == suggested || w.Tool == ""
	}))
	var w Wrapper
	if len(fitting) == 1 {
		w = fitting[0]
	}
	w.Definition = s.definition("")
	return w
}

// definition is the same in whatever order the files and their keys are read.
func (s *Set) definition(name string) string {
	return strings.Join(lists.SortedSet(s.definitions[name]), "\n")
}
