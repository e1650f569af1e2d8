package live

import (
	"bytes"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// SameSpec compares a spec, or a part of one, with its live form. Argo CD's controllers write objects back
// through Go types, which adds some empty fields and drops others.
func SameSpec(written, live any) bool {
	return bytes.Equal(object.Encode(withoutEmpty(written)), object.Encode(withoutEmpty(live)))
}

// withoutEmpty returns nil for a value that is empty all the way down.
func withoutEmpty(value any) any {
	switch typed := value.(type) {
	case object.Object:
		fields := object.Object{}
		for key, field := range typed {
			// `automated: {}` and `enabled: false` differ from their absence.
			matters := field != nil && (key == "automated" || key == "enabled")
			if rest := withoutEmpty(field); rest != nil || matters {
				fields[key] = rest
			}
		}
		if len(fields) > 0 {
			return fields
		}
		return nil
	case []any:
		if len(typed) > 0 {
			return lists.Map(typed, withoutEmpty)
		}
		return nil
	}
	if value == "" || value == false {
		return nil
	}
	return value
}
