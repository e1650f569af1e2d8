package plan

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/argocd-roster/roster/internal/core/lists"
	"github.com/argocd-roster/roster/internal/core/object"
)

// changedFields lists the values that differ below a path, down to the smallest that both sides have.
func changedFields(path string, before, after any) []Field {
	if object.Equal(before, after) {
		return nil
	}
	oldMap, wasMap := before.(object.Object)
	newMap, isMap := after.(object.Object)
	oldList, wasList := before.([]any)
	newList, isList := after.([]any)
	bothMaps := (wasMap || before == nil) && (isMap || after == nil) && len(oldMap)+len(newMap) > 0

	var fields []Field
	switch {
	case bothMaps:
		for _, key := range lists.KeysOfBoth(oldMap, newMap) {
			fields = append(fields, changedFields(strings.TrimPrefix(path+"."+key, "."), oldMap[key], newMap[key])...)
		}
	case wasList && isList && len(oldList) == len(newList):
		for i := range oldList {
			fields = append(fields, changedFields(fmt.Sprintf("%s[%d]", path, i), oldList[i], newList[i])...)
		}
	default:
		fields = []Field{{Path: path, From: formatValue(before), To: formatValue(after)}}
	}
	return fields
}

func formatValue(value any) string {
	if text, isString := value.(string); isString && text != "" || value == nil {
		return text
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return fmt.Sprint(value)
	}
	return string(encoded)
}
