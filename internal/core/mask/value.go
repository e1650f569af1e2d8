package mask

import (
	"strings"

	"github.com/argocd-roster/roster/internal/core/lazy"
)

// The ways to say where a secret is. A variable with a default value holds that value, and so is none of them.
const referencePattern = `\$\{[\w.-]+(?::[?/][^}\n]*)?\}|\$\{(?i:env|file|vault):[^}\n]*\}|\$\([\w.-]+\)|\$\((?:cat|kubectl) [^)\n]*\)|` +
	`\$[A-Z_]+\b|\$[a-z][\w-]*[.:][a-zA-Z][\w.-]*|\$[a-z]+(?:-[a-z]+)+|\$__\w+\{[^}\n]*\}|%\(\w+\)s|\$?\{\{[^}\n]*\}\}|<path:[^>\n]*>|` +
	`\(hidden[^)]*\)|\(differs in each render\)|\(unknown-[^)]*\)`

var (
	references = lazy.Regexp(`^(?:(?:Bearer|Basic) )?(?:` + referencePattern + `)+$`)
	// A template's tag or a command may hold the secret as a literal.
	withLiteral = lazy.Regexp(`default\s+\(?["'][^"']`, `\{\{-?\s*"[^"]+"\s*(?:\||-?\}\})`)
	setting     = lazy.Regexp(`^-?\d{1,6}(?:\.\d+)?[a-zA-Z%]{0,3}$`, `^(?:\d+[dhms])+$`, `^\.{0,2}(?:/[a-z_.][a-z\d_.-]*)+/?$`)
	plainWord   = lazy.Regexp(`^(?:[A-Za-z][a-z]{0,12}|[A-Z]{1,12}|\d{1,7})$`)
	urlWithPath = lazy.Regexp(`^https?://[^/\s]+/[^\s${]{8,}$`)
	uuid        = lazy.Regexp(`[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`)

	switches = wordSet(`true false yes no on off null nil none enabled disabled ~ {} []`)
)

// isReference reports a value that holds no secret whatever its key is: a variable, a template's tag, a switch or nothing.
func isReference(value string) bool {
	value = strings.TrimSpace(value)
	if value == "" || isSwitch(value) {
		return true
	}
	return strings.ContainsAny(value, "${(<") && references().MatchString(value) && !withLiteral().MatchString(value)
}

func isSwitch(value string) bool {
	return len(value) <= len("disabled") && switches[strings.ToLower(value)]
}

// isSetting reports a small number, a duration, a size, a path, or a URL that is only an address.
func isSetting(value string) bool {
	isAddress := strings.Contains(value, "://") && !strings.ContainsAny(value, " \n") && !looksGenerated(value)
	return isAddress || setting().MatchString(value)
}

// isPlain reports a word as it could stand in a sentence, or a small number.
func isPlain(value string) bool { return len(value) <= 13 && plainWord().MatchString(value) }

// isNoName reports a word with capitals among digits or symbols, which neither Kubernetes nor a shell has in a name.
func isNoName(value string) bool {
	const shortest = 10
	hasCapitals := strings.ToLower(value) != value
	hasOthers := strings.ContainsAny(value, "0123456789-+=!#%&*@^")
	return len(value) >= shortest && hasCapitals && hasOthers && !strings.ContainsAny(value, "_./:")
}

// looksGenerated reports a value with a stretch in which letters, digits and cases alternate more than in any name.
func looksGenerated(value string) bool {
	const shortest, fewestChanges = 8, 4
	found := false
	runs(value, isAlphanumeric, func(run span) {
		changes := 0
		for i := run.start + 1; i < run.end; i++ {
			startsWord := isUpper(value[i]) && i+2 < run.end && isLower(value[i+1]) && isLower(value[i+2])
			if isDigit(value[i]) != isDigit(value[i-1]) || isLower(value[i-1]) && isUpper(value[i]) && !startsWord {
				changes++
			}
		}
		found = found || run.end-run.start >= shortest && changes >= fewestChanges
	})
	return found || strings.Count(value, "-") >= 4 && uuid().MatchString(value)
}
