package render

import (
	_ "embed"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
)

// guard fails on whatever Argo CD's JSON decoder would refuse in $stored, since one such Secret can
// stall every ApplicationSet on the hub. It mirrors that decoder: keys match in any letter case, null
// fits any type, base64 may be wrapped, and unknown keys pass.
//
//   - mustFromJson comes second because its error quotes a character of the text. It still has to run:
//     fromJson turns a number too large for a float into null.
//   - A repeated key hides its first value from the template, but not from Argo CD. It shows as more
//     strings in the text than in the decoded value, and is refused.
//
//go:embed guard.tmpl
var guard string

// storedConfig adds the steps that check a whole config from the secret store and decode it into $config.
// It returns the variable that has the stored string.
func (s *script) storedConfig(ref *fleet.Reference) string {
	s.step(`{{- $stored := %s }}`, s.fetches.operand("config", ref))
	s.steps = append(s.steps, strings.TrimSpace(guard))
	return "$stored"
}
