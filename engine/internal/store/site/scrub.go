package site

import (
	"os"
	"os/user"
	"path/filepath"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/support/secret"
)

// Scrubber overwrites this machine's API keys, home path and user name. It keeps
// every length, so that measurements of a text that held one stay true.
type Scrubber struct {
	// keys count wherever they stand, and names only as whole words.
	keys, names []string
}

// commonAccounts say nothing about a person, and are ordinary words too.
var commonAccounts = []string{"root", "user", "admin", "runner", "ubuntu", "node", "nobody", "test", "dev", "app", "build", "agent"}

// isCommon also covers accounts that are named after an app or a gateway, whose name the results need.
func isCommon(account string) bool {
	return slices.Contains(commonAccounts, account) ||
		slices.ContainsFunc(slices.Concat(recipe.Builtin(), recipe.Gateways()), func(app string) bool { return slices.Contains(strings.Split(app, "-"), account) })
}

// NewScrubber learns what is private from this process's environment.
func NewScrubber() *Scrubber {
	s := &Scrubber{}
	for _, variable := range provider.KeyVariables() {
		if key := strings.TrimSpace(os.Getenv(variable)); len(key) >= 8 && !secret.IsWord(key) {
			s.keys = append(s.keys, key)
		}
	}
	homes, names := []string{os.Getenv("HOME")}, []string{os.Getenv("USER"), os.Getenv("LOGNAME")}
	if account, err := user.Current(); err == nil {
		homes, names = append(homes, account.HomeDir), append(names, account.Username)
	}
	for _, home := range homes {
		home = filepath.Clean(home)
		if len(home) > 1 && filepath.IsAbs(home) {
			s.names = append(s.names, home)
		}
	}
	for _, name := range names {
		if len(name) > 2 && !isCommon(name) {
			s.names = append(s.names, name)
		}
	}
	s.names = slices.Compact(s.names)
	return s
}

// Scrub returns the text with each letter and digit of a private string replaced by x.
func (s *Scrubber) Scrub(text string) string {
	for _, key := range s.keys {
		text = strings.ReplaceAll(text, key, overwritten(key))
	}
	for _, name := range s.names {
		if !strings.Contains(text, name) {
			continue
		}
		pieces := strings.Split(text, name)
		var out strings.Builder
		for i, after := range pieces[1:] {
			out.WriteString(pieces[i])
			if endsWord(pieces[i]) && startsWord(after) {
				out.WriteString(overwritten(name))
			} else {
				out.WriteString(name)
			}
		}
		text = out.String() + pieces[len(pieces)-1]
	}
	return text
}

// endsWord reports whether a new word can start after a text. An escape such as \n ends with a letter, and yet ends a word.
func endsWord(before string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	return !isLetterOrDigit(last) || strings.HasSuffix(before, `\n`) || strings.HasSuffix(before, `\t`)
}

// startsWord reports whether a word can end before a text.
func startsWord(after string) bool {
	return after == "" || after[0] >= utf8.RuneSelf || after[0] != '_' && !isLetterOrDigit(rune(after[0]))
}

func isLetterOrDigit(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

func overwritten(private string) string {
	return strings.Map(func(r rune) rune {
		if isLetterOrDigit(r) {
			return 'x'
		}
		return r
	}, private)
}
