// Package sops reads what a file that SOPS has encrypted shows without its key: every key, and the values that were
// left in the clear. It decrypts nothing. An encrypted string stands for itself.
package sops

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/internal/core/finding"
	"github.com/argocd-roster/roster/internal/core/mask"
	"github.com/argocd-roster/roster/internal/core/object"
	"github.com/argocd-roster/roster/internal/core/source"
)

// IsEncrypted reports a value that SOPS has encrypted.
func IsEncrypted(value string) bool { return strings.HasPrefix(value, "ENC[AES256_GCM,") }

// Documents returns the documents of a YAML or JSON file without SOPS's own data. It is false if the file does not parse.
func Documents(name string, data []byte) (documents []object.Object, parses bool) {
	nodes, parses := source.Parse(name, data, new(finding.List))
	for _, n := range nodes {
		if document, isObject := n.Convert(source.AsKubernetes).(object.Object); isObject {
			delete(document, "sops")
			documents = append(documents, document)
		}
	}
	return documents, parses
}

// Values is an encrypted values file of a chart.
type Values struct {
	Clear object.Object // with a value of the right type in place of each encrypted number and boolean
	// Settings are the encrypted values that are no credentials, by path. A chart may do anything when one changes.
	Settings map[string]string
	// Paths has the keys that lead to each of the settings.
	Paths [][]string
	// HasSwitch is set if a boolean is encrypted, so that it is not known which resources the chart has.
	HasSwitch bool
}

// ReadValues takes one of the results of Documents.
func ReadValues(document object.Object) Values {
	v := Values{Settings: map[string]string{}}
	v.Clear, _ = v.standIn(document, "", nil).(object.Object)
	return v
}

// standIn takes the value's place twice: with the indexes of lists, and as its keys alone.
func (v *Values) standIn(value any, at string, keys []string) any {
	switch value := value.(type) {
	case object.Object:
		fields := object.Object{}
		for name, child := range value {
			fields[name] = v.standIn(child, at+"/"+name, append(slices.Clip(keys), name))
		}
		return fields
	case []any:
		items := []any{}
		for i, item := range value {
			if text, _ := item.(string); !hasType(text, "comment") {
				items = append(items, v.standIn(item, at+"/"+strconv.Itoa(i), keys))
			}
		}
		return items
	case string:
		if IsEncrypted(value) && !mask.IsSecretKey(keys[len(keys)-1]) {
			v.Settings[at], v.Paths = value, append(v.Paths, keys)
		}
		switch {
		case hasType(value, "bool"):
			v.HasSwitch = true
			return true
		case hasType(value, "int"), hasType(value, "float"):
			return 1
		}
	}
	return value
}

func hasType(value, name string) bool {
	return IsEncrypted(value) && strings.HasSuffix(value, ",type:"+name+"]")
}

// StandIn returns a value that looks encrypted, for a whole file. It changes whenever the file does.
func StandIn(file []byte) string {
	return fmt.Sprintf("ENC[AES256_GCM,data:%x,type:str]", sha256.Sum256(file))
}
