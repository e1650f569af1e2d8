package finding

import (
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

const maxListed = 24

// Suggestion reads like: did you mean "stage"? Declared: platform, prod, stage.
func Suggestion(typed, heading string, known []string) string {
	list := "none"
	if len(known) > maxListed {
		list = fmt.Sprintf("%s and %d more", strings.Join(known[:maxListed], ", "), len(known)-maxListed)
	} else if len(known) > 0 {
		list = strings.Join(known, ", ")
	}
	switch near := nearest(typed, known); {
	case near == "":
		return fmt.Sprintf("%s: %s", heading, list)
	case strings.EqualFold(near, typed):
		return fmt.Sprintf("letter case matters: did you mean %q? %s: %s", near, heading, list)
	case near == strings.TrimSpace(typed):
		return fmt.Sprintf("it has a space or line break at its start or end: did you mean %q? %s: %s", near, heading, list)
	default:
		return fmt.Sprintf("did you mean %q? %s: %s", near, heading, list)
	}
}

func nearest(typed string, known []string) string {
	const maxCompared = 256
	if typed == "" || len(typed) > maxCompared {
		return ""
	}
	typed = strings.ToLower(typed)
	best, least := "", max(2, len(typed)/3)+1
	for _, word := range known {
		lower := strings.ToLower(word)
		distance := levenshtein.ComputeDistance(typed, lower)
		if min(len(typed), len(lower)) >= 3 && (strings.HasPrefix(typed, lower) || strings.HasPrefix(lower, typed)) {
			distance = min(distance, 2) // "production" for "prod"
		}
		if distance < least && distance < len(word) {
			best, least = word, distance
		}
	}
	return best
}
