package kustomize

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/argocd-roster/roster/internal/engine"
)

// options are the flags of kustomize build that Roster honours.
type options struct {
	unrestricted bool
	helm         bool
	plugins      bool // those that are not built in
}

// parseOptions returns the options that it knows even with an error, so that the files can still be gathered.
func parseOptions(buildOptions, version string) (options, error) {
	var parsed options
	var firstErr error
	if version != "" {
		firstErr = &engine.Unsupported{
			What: "a source that asks for Kustomize " + version,
			Hint: "remove kustomize.version, if Kustomize " + release + " can build the source",
		}
	}
	for words := strings.Fields(buildOptions); len(words) > 0; words = words[1:] {
		name, value, hasValue := strings.Cut(words[0], "=")
		if name == "--load-restrictor" && !hasValue && len(words) > 1 {
			words = words[1:]
			value, hasValue = words[0], true
		}
		firstErr = cmp.Or(firstErr, parsed.set(name, value, hasValue))
	}
	return parsed, firstErr
}

func (o *options) set(name, value string, hasValue bool) error {
	var valid bool
	switch name {
	case "--load-restrictor":
		o.unrestricted = value == types.LoadRestrictionsNone.String()
		valid = o.unrestricted || value == types.LoadRestrictionsRootOnly.String() || hasValue && value == ""
	case "--enable-helm":
		o.helm, valid = parseSwitch(value, hasValue)
	case "--enable-alpha-plugins":
		o.plugins, valid = parseSwitch(value, hasValue)
	case "--enable-exec": // it matters only to a plugin
		_, valid = parseSwitch(value, hasValue)
	default:
		return &engine.Unsupported{
			What: "the Kustomize option " + name,
			Hint: "if your kustomizations build the same without it, leave it out of argocdSettings",
		}
	}
	if !valid {
		return &engine.Failure{Message: fmt.Sprintf("%s in kustomize.buildOptions cannot be %q", name, value)}
	}
	return nil
}

func parseSwitch(value string, hasValue bool) (isOn, isValid bool) {
	isOn, err := strconv.ParseBool(value)
	return isOn || !hasValue, err == nil || !hasValue
}
