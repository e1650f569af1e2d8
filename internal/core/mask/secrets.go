package mask

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/argocd-roster/roster/generator/fleet"
	"github.com/argocd-roster/roster/internal/core/lazy"
	"github.com/argocd-roster/roster/internal/core/object"
)

// Secrets are values to hide wherever they appear. The methods that mask also work on nil, which knows none, and
// are safe for concurrent use once all values are added.
type Secrets struct {
	values  map[string]reach
	lengths map[string][]int // of the values that start with some bytes
	public  map[string]bool
}

// reach says where a value counts as an occurrence of a secret.
type reach int

const (
	asWord   reach = iota + 1 // a short or plain value, only where it stands alone
	anywhere                  // also within a longer word
)

// A value is found by its first bytes, and a long one is kept in pieces. That bounds the work for each byte searched.
const shortestValue, longestPiece = 4, 64

var (
	// commonWords are defaults and settings. Hiding one would shred a report, and so give it away.
	commonWords = wordSet(`admin root user guest default postgres postgresql mysql mariadb mongo mongodb redis rabbitmq
		elastic minio grafana argocd localhost 127.0.0.1 0.0.0.0 password secret token http https require disable
		debug info warn error test prod production stage staging development main master latest`)
	// argoCDKeys identify a cluster or a repository in Argo CD's own Secrets. Applications name them in the open.
	argoCDKeys = wordSet(`name server url project type namespaces shard clusterResources`)
)

// NewSecrets returns an empty set.
func NewSecrets() *Secrets {
	return &Secrets{values: map[string]reach{}, lengths: map[string][]int{}, public: map[string]bool{}}
}

// AddName declares the name of an object. A report must show it, even if a Secret holds it too, as the name of a host.
func (s *Secrets) AddName(name string) { s.public[name] = true }

// AddObject adds the data of every Secret in a document, at any depth.
func (s *Secrets) AddObject(document any) {
	for _, item := range object.Get[[]any](document) {
		s.AddObject(item)
	}
	fields := object.Get[object.Object](document)
	for _, value := range fields {
		s.AddObject(value)
	}
	if fields["kind"] != "Secret" {
		return
	}
	isArgoCDs := object.Get[string](fields, "metadata", "labels", fleet.TypeLabel) != ""
	for _, section := range []string{"data", "stringData"} {
		for key, value := range object.Get[object.Object](fields, section) {
			text := scalarText(value)
			if decoded, err := base64.StdEncoding.DecodeString(strings.TrimSpace(text)); err == nil && section == "data" {
				text = string(decoded)
			}
			if isArgoCDs && argoCDKeys[key] {
				s.AddFile(text)
			} else {
				s.Add(key, text)
			}
		}
	}
}

// AddValues adds every value of a chart, since any of them may be meant for a Secret.
func (s *Secrets) AddValues(key string, values any) {
	switch values := values.(type) {
	case object.Object:
		for key, value := range values {
			s.AddValues(key, value)
		}
	case []any:
		for _, item := range values {
			s.AddValues(key, item)
		}
	default:
		const longestSetting = 7 // a short word is more often part of the error's own sentence
		text := scalarText(values)
		if isPlain(text) && len(text) <= longestSetting && !IsSecretKey(key) {
			return
		}
		// A template prints a large number with an exponent, and may change the case of a string.
		for _, printed := range slices.Compact([]string{fmt.Sprint(values), text, strings.ToLower(text), strings.ToUpper(text)}) {
			s.Add(key, printed)
		}
	}
}

// AddFile adds the secrets that can be recognised in a file.
func (s *Secrets) AddFile(text string) {
	for _, at := range (search{}).matches(text) {
		secret := strings.Trim(text[at.start:at.end], `"'`)
		s.addLines(secret)
		if _, password, hasUser := strings.Cut(secret, ":"); hasUser && strings.HasPrefix(text[at.end:], "@") {
			s.add(password)
		}
	}
}

// Add adds a secret with its key. Of a file, it adds the parts that may be used on their own too.
func (s *Secrets) Add(key, value string) {
	value = strings.TrimSpace(value)
	level := secrecyOf(key)
	mayBePort := len(value) <= len("65535") && strings.Trim(value, "0123456789") == ""
	isPublic := level == descriptive || level < likely && mayBePort
	if isPublic && isPlain(value) || isReference(value) {
		return
	}
	s.addLines(value)
	s.AddFile(value)
}

var (
	templateTag = lazy.Regexp(`\{\{.*?\}\}`)
	lineValue   = lazy.Regexp(`^(?:export |- )?["']?[\w.-]+["']?\s*[:=]\s*["']?([^\s"']+?)["']?[,;]?$`)
)

// addLines adds a value and each of its lines, which may be indented differently elsewhere.
func (s *Secrets) addLines(value string) {
	const shortestLine = 24 // a shorter one, such as "level: info", is in many files
	if !strings.Contains(value, "\n") {
		s.add(value)
	} else if len(value) <= longestPiece {
		s.addEncodings(value)
	}
	for line := range strings.Lines(value) {
		line = strings.TrimSpace(templateTag().ReplaceAllString(line, ""))
		if strings.HasPrefix(line, "-----") {
			continue
		}
		isOneWord := !strings.ContainsAny(line, " :=<")
		if len(line) >= shortestLine || isOneWord && isUnusual(line) {
			s.add(line)
		}
		if match := lineValue().FindStringSubmatch(line); match != nil && isUnusual(match[1]) && !isSetting(match[1]) {
			s.add(match[1])
		}
		runs(line, isBase64, func(word span) {
			if !isOneWord && looksGenerated(line[word.start:word.end]) {
				s.add(line[word.start:word.end])
			}
		})
	}
}

func (s *Secrets) add(value string) {
	const shortestAnywhere = 6
	switch {
	case len(value) < shortestValue, commonWords[strings.ToLower(value)], isReference(value):
	case len(value) < shortestAnywhere, isPlain(value):
		s.index(value, asWord)
		s.index(base64.StdEncoding.EncodeToString([]byte(value)), asWord)
	default:
		s.addEncodings(value)
	}
}

// addEncodings adds a value as it is, and as it is written in a URL, in JSON, in quotes and in hexadecimal.
func (s *Secrets) addEncodings(value string) {
	inJSON := object.Encode(value)
	quoted := strconv.Quote(value)
	forms := []string{value, string(inJSON[1 : len(inJSON)-1]), quoted[1 : len(quoted)-1], strings.ReplaceAll(value, "'", "''")}
	if len(value) <= longestPiece {
		forms = append(forms, url.QueryEscape(value), url.PathEscape(value), hex.EncodeToString([]byte(value)),
			base64.RawStdEncoding.EncodeToString([]byte(value)))
	}
	for _, form := range slices.Compact(forms) {
		for start := 0; start < len(form); start += longestPiece {
			end := min(len(form), start+longestPiece)
			s.index(form[max(0, end-longestPiece):end], anywhere)
		}
	}
}

func (s *Secrets) index(value string, where reach) {
	if len(value) < shortestValue {
		return
	}
	s.values[value] = max(s.values[value], where)
	if start := value[:shortestValue]; !slices.Contains(s.lengths[start], len(value)) {
		s.lengths[start] = append(s.lengths[start], len(value))
	}
}

// spans finds the known values in a string.
func (s *Secrets) spans(text string) []span {
	if s == nil || len(s.values) == 0 {
		return nil
	}
	var spans []span
	for start := 0; start+shortestValue <= len(text); start++ {
		for _, length := range s.lengths[text[start:start+shortestValue]] {
			found := span{start, min(len(text), start+length)}
			value := text[found.start:found.end]
			where := s.values[value]
			if (where == anywhere || where == asWord && standsAlone(text, found)) && !s.public[value] {
				spans = append(spans, found)
			}
		}
	}
	return spans
}

// standsAlone reports a word that is no part of a name, a path, an image or a key.
func standsAlone(text string, word span) bool {
	const spaces = " \t\r\n\"'`"
	startsAlone := word.start == 0 || isOneOf(text[word.start-1], spaces+"=:,;([>")
	endsAlone := word.end == len(text) || isOneOf(text[word.end], spaces+"@&,;)]}<")
	return startsAlone && endsAlone
}

func scalarText(value any) string {
	switch value := value.(type) {
	case nil:
		return ""
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	return fmt.Sprint(value)
}
