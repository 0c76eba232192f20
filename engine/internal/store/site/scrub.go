package site

import (
	"os"
	"os/user"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/dyetrace/dyetrace/engine/internal/app/recipe"
	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/internal/support/secret"
)

// Scrubber overwrites this machine's API keys, home path and user name. It keeps
// every length, so that measurements of a text that held one stay true.
type Scrubber struct{ private *regexp.Regexp }

// commonAccounts say nothing about a person, and are ordinary words too.
var commonAccounts = []string{"root", "user", "admin", "runner", "ubuntu", "node", "nobody", "test", "dev", "app", "build", "agent"}

// isCommon also covers accounts that are named after an app, whose name the results need.
func isCommon(account string) bool {
	return slices.Contains(commonAccounts, account) ||
		slices.ContainsFunc(recipe.Builtin(), func(app string) bool { return slices.Contains(strings.Split(app, "-"), account) })
}

// NewScrubber learns what is private from this process's environment.
func NewScrubber() *Scrubber {
	// An escape such as \n may stand right before a name, where a word boundary would miss it.
	const before = `(?:^|\\[nt]|[^\pL\pN])`
	var patterns []string
	for _, variable := range provider.KeyVariables() {
		if key := strings.TrimSpace(os.Getenv(variable)); len(key) >= 8 && !secret.IsWord(key) {
			patterns = append(patterns, "("+regexp.QuoteMeta(key)+")")
		}
	}
	homes, names := []string{os.Getenv("HOME")}, []string{os.Getenv("USER"), os.Getenv("LOGNAME")}
	if account, err := user.Current(); err == nil {
		homes, names = append(homes, account.HomeDir), append(names, account.Username)
	}
	for _, home := range homes {
		home = filepath.Clean(home)
		if len(home) > 1 && filepath.IsAbs(home) {
			patterns = append(patterns, before+"("+regexp.QuoteMeta(home)+`)\b`)
		}
	}
	for _, name := range names {
		if len(name) > 2 && !isCommon(name) {
			patterns = append(patterns, before+"("+regexp.QuoteMeta(name)+`)\b`)
		}
	}
	return &Scrubber{regexp.MustCompile(strings.Join(append(slices.Compact(patterns), "(\x00never)"), "|"))}
}

// Scrub returns the data with each letter and digit of a private string replaced by x.
func (s *Scrubber) Scrub(data []byte) []byte {
	var out []byte
	done := 0
	for _, match := range s.private.FindAllSubmatchIndex(data, -1) {
		group := 2 + slices.IndexFunc(match[2:], func(offset int) bool { return offset >= 0 })
		out = append(out, data[done:match[group]]...)
		out = append(out, strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return 'x'
			}
			return r
		}, string(data[match[group]:match[group+1]]))...)
		done = match[group+1]
	}
	return append(out, data[done:]...)
}
