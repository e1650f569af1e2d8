package mask

import (
	"slices"
	"strings"
)

// secrecy is what a value's key, or its place in an object, says about the value.
type secrecy int

const (
	descriptive secrecy = iota - 1 // secretName, tokenTTL: it describes a secret, and is none
	neutral                        // the key says nothing
	possible                       // key, auth, tokenUrl: a value that looks generated is secret
	webhook                        // SLACK_WEBHOOK_URL: so is a URL with a path
	likely                         // DB_PASSWORD_PROD, STRIPE_KEY: any value but a setting, such as a duration
	certain                        // password: any value but a reference
	secretData                     // a Secret's data: everything
)

var (
	// A secret word counts at the end of a longer one too, as in PGPASSWORD.
	secretEndings = strings.Fields(`password passwd passwort passphrase passcode secret token credential authorization
		apikey accesskey secretkey privatekey privkey licensekey authkey masterkey`)
	secretWords = wordSet(`pass pwd pw psk creds pepper requirepass masterauth bindpw rootpw
		dbpass dbpwd dbpw pgpass sshpass userpass adminpass rootpass userlist rocommunity rwcommunity storepass keypass bindpass smtppass htpasswd`)
	// The word key is secret after these, and describes something after those.
	secretKeyKinds = wordSet(`secret access api private priv license licence encryption signing master auth shared client`)
	publicKeyKinds = wordSet(`public pub topology label annotation tag selector partition sort primary foreign unique
		cache hash map config configmap object group message log time level name value data idempotency taint toleration
		host merge row shard lookup ref remote source target status type id field index password username user`)
	possibleWords = wordSet(`key keys auth salt pat pin cookie session signature sig hmac bearer jwt dsn license community seed`)

	// These end a key whose value describes a secret.
	descriptiveWords = wordSet(`name names namespace namespaces ref refs from path paths file files filename dir directory
		mount mode type types kind version property items enabled enable disabled create required optional ttl length
		size count limit timeout interval period duration lifetime age expiry expiration expires seconds minutes hours
		days policy method methods class format encoding algorithm description title
		prompt hint message label labels annotations selector audience audiences issuer scope scopes arn
		tag port field item prefix pattern regex
		command sh py js lua rb go html tpl`)
	// These do so right after the secret word, as in tokenUser. In PASSWORD_FOR_USER, they say whose the secret is.
	ownerWords = wordSet(`user username account email role host hostname region provider backend engine store image repository`)
	// These end a key whose value is public as a rule, and may hold a secret all the same.
	locatingWords = wordSet(`url uri endpoint address id header env`)
	// These say how a value is written, and leave the meaning of the words before them as it is.
	encodingWords  = wordSet(`value data base b string text txt plain plaintext hash hex pem json yaml yml raw`)
	fileExtensions = []string{".yaml", ".yml", ".json", ".conf", ".properties", ".toml", ".ini", ".xml", ".sql", ".hcl"}

	// These make another word of a secret word.
	otherEndings = wordSet(`izer izers ize ized ization ary ariat less smanager manager review reviews request requests`)

	// These name a Secret, or a product.
	namingPhrases = []string{"existing", "pull secret", "pullsecret", "external secret", "sealed secret", "proxy pass",
		"fastcgi pass", "uwsgi pass", "grpc pass"}
)

// secrecyOf classifies a key, a variable or a flag.
func secrecyOf(key string) secrecy {
	const longestKey = 256
	key = key[max(strings.LastIndexByte(key, '/')+1, len(key)-longestKey):] // a domain or a path says little
	words := splitWords(key)
	level := secrecyOfWords(words)
	if level <= neutral {
		return level
	}
	phrase := strings.Join(words, " ")
	isNaming := slices.ContainsFunc(namingPhrases, func(naming string) bool { return strings.Contains(phrase, naming) })
	isFile := slices.ContainsFunc(fileExtensions, func(extension string) bool { return strings.HasSuffix(key, extension) })
	switch {
	case isNaming && !strings.HasSuffix(phrase, "password") && !strings.HasSuffix(phrase, "token"):
		return descriptive
	case isFile && level < certain:
		return neutral
	}
	return level
}

func secrecyOfWords(words []string) secrecy {
	for len(words) > 1 && encodingWords[words[len(words)-1]] {
		words = words[:len(words)-1]
	}
	if len(words) == 0 {
		return neutral
	}
	last := len(words) - 1
	if descriptiveWords[words[last]] || ownerWords[words[last]] && isDescribed(words[:last]) {
		return descriptive
	}
	if isWebhook(words) {
		return webhook
	}
	level := neutral
	for i := range words {
		ofWord := secrecyOfWord(words, i)
		if i < last {
			ofWord = beforeLastWord[ofWord]
		}
		level = max(level, ofWord)
	}
	namesKeyOfSecret := last > 0 && words[last] == "key" && publicKeyKinds[words[last-1]]
	if namesKeyOfSecret || locatingWords[words[last]] && !slices.Equal(words[max(0, last-1):], []string{"secret", "id"}) {
		return min(level, possible)
	}
	return level
}

// beforeLastWord weakens a word that does not end its key, since the last word is what the value is.
var beforeLastWord = map[secrecy]secrecy{certain: likely, likely: possible}

// isDescribed reports whether some words end in a secret word, or have none.
func isDescribed(words []string) bool {
	level := secrecyOfWords(words)
	return level == certain || level < likely
}

func isWebhook(words []string) bool {
	last := words[len(words)-1]
	isNamed := slices.ContainsFunc(words, func(word string) bool { return strings.HasSuffix(word, "hook") || word == "slack" })
	return isNamed && (strings.HasSuffix(last, "hook") || last == "url" || last == "uri" || last == "endpoint")
}

// holdsSecretWord reports words that are written as one, as in mysecretvalue.
func holdsSecretWord(word string) bool {
	return slices.ContainsFunc([]string{"password", "passwd", "secret", "token", "apikey"}, func(secret string) bool {
		_, rest, found := strings.Cut(word, secret)
		return found && !descriptiveWords[rest] && !otherEndings[rest]
	})
}

func secrecyOfWord(words []string, i int) secrecy {
	word := words[i]
	singular := strings.TrimSuffix(word, "s")
	hasSecretEnding := slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(singular, ending) })
	isQualifiedKey := singular == "key" && i > 0
	switch {
	case word == "tokens": // more often counted than listed
		return likely
	case hasSecretEnding, secretWords[word], isQualifiedKey && secretKeyKinds[words[i-1]]:
		return certain
	case isQualifiedKey && publicKeyKinds[words[i-1]]:
		return neutral
	case isQualifiedKey, holdsSecretWord(word), i > 0 && (word == "salt" || word == "pat" || word == "cookie"):
		return likely
	case possibleWords[word]:
		return possible
	}
	return neutral
}

// splitWords returns the words of a key in lower case: DB_PASSWORD2, dbPassword and DBPassword have the same two.
func splitWords(key string) []string {
	var words []string
	runs(key, isLetter, func(run span) {
		start := run.start
		for i := run.start + 1; i < run.end; i++ {
			endsAcronym := i+1 < run.end && isLower(key[i+1]) && key[i+1:run.end] != "s"
			if isUpper(key[i]) && (isLower(key[i-1]) || endsAcronym) {
				words = append(words, strings.ToLower(key[start:i]))
				start = i
			}
		}
		words = append(words, strings.ToLower(key[start:run.end]))
	})
	return words
}

// hides reports whether the whole of a value is secret.
func (s secrecy) hides(value string) bool {
	switch s {
	case secretData:
		return true
	case certain:
		return !isReference(value)
	case likely:
		return !isReference(value) && !isSetting(value)
	case webhook:
		return urlWithPath().MatchString(value) || possible.hides(value)
	case possible:
		return !strings.ContainsAny(value, " \n") && (looksGenerated(value) || isNoName(value)) && !isReference(value)
	}
	return false
}

// IsSecretKey reports whether a key's name alone is reason to hide its value.
func IsSecretKey(key string) bool { return secrecyOf(key) >= likely }
