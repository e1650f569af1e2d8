package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"github.com/argocd-roster/roster/internal/core/credential"
	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

const hiddenAndChanged = "(hidden, changed)"

// unifiedDiff compares two objects as YAML, without file names and without secrets. Either may be nil.
func unifiedDiff(before, after object.Object) string {
	before, after = masked(before, after)
	text := func(obj object.Object) string {
		if obj == nil {
			return ""
		}
		return string(object.AppendYAML(nil, obj))
	}
	patch := udiff.Unified("", "", text(before), text(after))
	return patch[max(0, strings.Index(patch, "@@")):]
}

// masked returns copies of two versions of an object, either of which may be nil. In place of each secret, the
// second says whether the first has the same one there.
func masked(before, after object.Object) (maskedBefore, maskedAfter object.Object) {
	type secret struct{ place, value string }
	inBefore := map[secret]bool{}
	if before != nil {
		maskedBefore = masker(func(place, value string) string {
			inBefore[secret{place, value}] = true
			return credential.Hidden
		}).object("", before, hideNothing)
	}
	if after != nil {
		maskedAfter = masker(func(place, value string) string {
			if before == nil || inBefore[secret{place, value}] {
				return credential.Hidden
			}
			return hiddenAndChanged
		}).object("", after, hideNothing)
	}
	return maskedBefore, maskedAfter
}

// masker returns what to show for a secret. The place is its path, with names for list items, which may move.
type masker func(place, value string) string

// hiding says how much of a value is secret because of where it is.
type hiding int

const (
	hideNothing hiding = iota
	hideValues         // under a key such as password: all but the fields that refer to a Secret
	hideAll            // a Secret's data
)

var refersToSecret = regexp.MustCompile(`(?i)(^|[a-z_-])(name|namespace|ref|from|path|file|mode)$|^(existing.*|key|kind|type|property|items|version)$`)

func (m masker) value(place string, value any, hide hiding) any {
	switch value := value.(type) {
	case nil:
		return nil
	case object.Object:
		return m.object(place, value, hide)
	case []any:
		return m.list(place, value, hide)
	}
	text, isText := value.(string)
	if !isText {
		text = fmt.Sprint(value)
	}
	if hide == hideAll || hide == hideValues && !credential.IsReference(text) {
		return m(place, text)
	}
	if !isText {
		return value
	}
	count := 0
	return m.embedded(place, credential.Replace(text, func(secret string) string {
		count++
		return m(fmt.Sprint(place, count), secret)
	}))
}

// embedded hides the secrets that only the structure shows, in a string that holds YAML or JSON.
func (m masker) embedded(place, text string) string {
	mayHoldSecret := credential.MentionsSensitiveName(text) || patchesData.MatchString(text)
	if !mayHoldSecret || !strings.ContainsAny(text, "\n{") {
		return text
	}
	documents, _ := source.Parse("", []byte(text), new(finding.List))
	replacements := map[string]string{}
	collect := masker(func(within, secret string) string {
		if !strings.HasPrefix(secret, "(hidden") && !credential.IsReference(secret) {
			replacement := m(place+within, secret)
			for _, part := range word.FindAllString(secret, -1) {
				replacements[part] = replacement
			}
		}
		return secret
	})
	for _, document := range documents {
		if !document.Is(source.Scalar) {
			collect.value("", document.Convert(source.AsText), hideNothing)
		}
	}
	return word.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(replacements[found], found) })
}

var (
	word        = regexp.MustCompile(`[^\s"'\\,:\[\]{}]+`)
	patchesData = regexp.MustCompile(`/(stringData|data)\b`)
)

func (m masker) object(place string, obj object.Object, hide hiding) object.Object {
	name, path := object.Get[string](obj, "name"), object.Get[string](obj, "path")
	copied := make(object.Object, len(obj))
	for key, value := range obj {
		hideChild := hide
		switch {
		case hide == hideAll, obj["kind"] == "Secret" && (key == "data" || key == "stringData"):
			hideChild = hideAll
		case obj["kind"] == "SecretList" && key == "items":
			hideChild = hideAll
		case key == "value" && obj["op"] != nil && (patchesData.MatchString(path) || credential.SensitiveKey(path)): // a JSON patch
			hideChild = hideAll
		case key == "secretKey" && obj["remoteRef"] != nil: // of an ExternalSecret, where it is a name
			hideChild = hideNothing
		case credential.SensitiveKey(key), key == "value" && credential.SensitiveKey(name):
			hideChild = hideValues
		case hide == hideValues && refersToSecret.MatchString(key):
			hideChild = hideNothing
		}
		if strings.HasSuffix(key, "/last-applied-configuration") { // a copy of the whole object
			hideChild = hideAll
		}
		copied[key] = m.value(place+"."+key, value, hideChild)
	}
	return copied
}

func (m masker) list(place string, items []any, hide hiding) []any {
	copied := make([]any, len(items))
	previous := ""
	for i, item := range items {
		text, _ := item.(string)
		hideItem := hide
		if strings.HasPrefix(previous, "-") && credential.SensitiveKey(previous) && !strings.HasPrefix(text, "-") {
			hideItem = max(hide, hideValues)
		}
		entry, _ := item.(object.Object)
		name := object.Get[string](entry, "name") + object.Get[string](entry, "metadata", "name")
		copied[i] = m.value(place+"["+name+"]", item, hideItem)
		previous = text
	}
	return copied
}

// hideSecrets masks the values of a cluster's details, such as an annotation that holds a token.
func hideSecrets(details []Detail) {
	for i, d := range details {
		version := func(value *string) object.Object {
			if value == nil {
				return nil
			}
			return object.Object{d.Key: *value}
		}
		before, after := masked(version(d.From), version(d.To))
		if from, ok := before[d.Key].(string); ok {
			details[i].From = &from
		}
		if to, ok := after[d.Key].(string); ok {
			details[i].To = &to
		}
	}
}
