package secret

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// kind is what a name says of its value.
type kind int

const (
	// neutral names, such as STRIPE, leave it to the value's form.
	neutral kind = iota
	// setting names, such as KEYCLOAK_REALM and TOKEN_FILE, rule a secret out.
	setting
	// hinting names, such as SESSION, are often a secret's.
	hinting
	// telling names, such as DB_PASS, are a secret's.
	telling
)

// The words of names, and the values that stand for no secret.
var (
	settingWords = strings.Fields(`accept account address agent audience branch bucket channel charset cluster commit database db dbname dir
		directory domain email enabled encoding endpoint env environment expiry file flavor flavour folder format header home host hostname
		image issuer lang language length level limit locale login method mode model name namespace org origin owner path port prefix
		profile project provider realm ref referer region repo repository revision role root schema scheme scope scopes sha size sock socket
		stage table tag timeout timezone tokens transport ttl type tz uri url user username version workspace zone`)
	// The longer of these also count at the end of a word, as in PGPASSWORD.
	passwordWords = strings.Fields(`pass passcode passphrase passwd password pw pwd secret secrets`)
	keyWords      = strings.Fields(`accesskey apikey auth authorization bearer credential credentials creds jwt key keys pat privatekey secretkey token`)
	hintingWords  = strings.Fields(`code cookie headers pin salt session sessionid sid sig signature webhook`)
	// keyKinds make the word "key" that follows them an ordinary one.
	keyKinds     = strings.Fields(`cache foreign hash idempotency issue object partition primary project public range routing sort space`)
	placeholders = strings.Fields(`true false yes none null nil undefined unset empty unused default auto enabled disabled required optional
		dummy test fake basic bearer oauth oauth2 token`)
)

type patterns struct{ nameWord, part, ordinaryPart, consonants, word, phrase *regexp.Regexp }

var pattern = sync.OnceValue(func() patterns {
	return patterns{
		nameWord: regexp.MustCompile(`[A-Z]?[a-z]+|[A-Z]+`),
		part:     regexp.MustCompile(`[\pL\pN]+`),
		// A short part, a number, or a word or camelCase with a version's digits.
		ordinaryPart: regexp.MustCompile(`^(.{1,3}|\d{1,8}|(\p{Lu}{1,20}|\pL[\p{Ll}\p{Lo}]{1,20}(\p{Lu}\p{Ll}{2,12}){0,4})\d{0,2})$`),
		consonants:   regexp.MustCompile(`(?i)[b-df-hj-np-tv-xz]{6}`),
		word:         regexp.MustCompile(`^(\pL\p{Ll}{1,15}|\p{Lu}{1,16}|\d{1,7})$`),
		phrase:       regexp.MustCompile(`^[a-z]+(-[a-z]+){2,}$`),
	}
})

// kindOf reads a name word by word, so that KEYCLOAK is no key.
func kindOf(name string) (found kind) {
	words := strings.Fields(strings.ToLower(strings.Join(pattern().nameWord.FindAllString(name, -1), " ")))
	if len(words) == 0 {
		return neutral
	}
	if name == "PWD" || name == "OLDPWD" || slices.Contains(settingWords, strings.TrimPrefix(words[len(words)-1], "pg")) {
		return setting
	}
	for i, word := range words {
		endsWith := func(ends []string) bool {
			return slices.ContainsFunc(ends, func(end string) bool { return word == end || len(end) > shortest && strings.HasSuffix(word, end) })
		}
		switch isKey := endsWith(keyWords); {
		case word == "key" && i > 0 && slices.Contains(keyKinds, words[i-1]):
		case endsWith(passwordWords), isKey && i == len(words)-1:
			found = telling
		// Before other words, as in JWT_ALGORITHM, a key's word is often only the topic. A real key shows by its form.
		case isKey, slices.Contains(hintingWords, word):
			found = max(found, hinting)
		}
	}
	return found
}

// shortest is the length below which a value would be found in any text.
const shortest = 4

func isPlaceholder(value string) bool {
	return len(value) < shortest || slices.Contains(placeholders, strings.ToLower(value))
}

// IsWord reports whether a value is a plain word or a short number, which any text may hold by chance.
func IsWord(value string) bool { return pattern().word.MatchString(value) && isOrdinary(value) }

// isOrdinary reports whether a value is made of words and numbers, as "us-east-1" is.
func isOrdinary(value string) bool { return randomLength(value) == 0 }

// randomLength counts the characters in those parts of a value that are neither words nor numbers.
func randomLength(value string) (length int) {
	for _, part := range pattern().part.FindAllString(value, -1) {
		if !pattern().ordinaryPart.MatchString(part) || pattern().consonants.MatchString(part) {
			length += len(part)
		}
	}
	return length
}

// The random characters from which a value is a secret: one that was given to the server under a name, and one
// that only lies about, in the inherited environment or among a command's arguments. "mcp-neo4j-cypher" has five.
const (
	givenLength = 8
	strayLength = 12
)

// isSecret judges a value that has no parts. least is givenLength or strayLength.
func isSecret(name, value string, least int) bool {
	switch kind := kindOf(name); {
	case kind == setting || isPath(value):
		return false
	case kind == telling:
		return true
	case kind == hinting:
		least = givenLength
	}
	return randomLength(value) >= least && !strings.Contains(value, " ")
}

// mayBePassphrase reports whether a value is several words, under a name that is not a setting's.
func mayBePassphrase(name, value string) bool {
	return name != "" && kindOf(name) != setting && pattern().phrase.MatchString(value)
}

// isPath reports whether a value names a file of this machine, or starts a list of them.
func isPath(value string) bool {
	first, _, _ := strings.Cut(value, string(os.PathListSeparator))
	_, err := os.Stat(first)
	return err == nil && strings.ContainsAny(first, "/.")
}
