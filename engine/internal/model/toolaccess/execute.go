package toolaccess

import (
	"fmt"
	"html"
	"regexp"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/dyetrace/dyetrace/engine/internal/model/wire"
	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

// executeMode is OpenCode 2's code mode, in which a catalogue summarises some tools, a
// script can search for all of them, and the model sees what the script returns.
type executeMode struct {
	listed
	execute wire.Tool
	limit   *OutputLimit
}

func detectExecute(own appTools) Way {
	limit := own.catalog.described.forms().Execute
	if tool, ok := own.named("execute"); ok && limit != nil && tool.Schema.Get("properties.code").Exists() {
		return executeMode{execute: tool, limit: limit}
	}
	return nil
}

// toolPath is a member expression and nothing more, so it is safe to put into a script.
const toolPath = `tools(?:\.[\w$]+|\["(?:[^"\\\n]|\\.)*"\])+`

var (
	catalogueEntry = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^ *- (` + toolPath + `)\(`) })
	wholePath      = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + toolPath + `$`) })
)

func (executeMode) offers(text wire.Text) (offers []Offer) {
	if text.Place != wire.Result {
		return catalogue(text.Value)
	}
	for _, item := range gjson.Get(text.Value, "items").Array() {
		if path := item.Get("path").Str; wholePath().MatchString(path) {
			offers = append(offers, Offer{
				Name: path, Detail: Defined, Description: item.Get("description").Str,
				Declaration: item.Get("signature").Str, Text: item.Raw, Damaged: !strings.HasSuffix(item.Raw, "}"),
			})
		}
	}
	return offers
}

// catalogue reads entries of the form "- tools.a.b(...): Promise<...> // first line of the description".
func catalogue(text string) (offers []Offer) {
	if !strings.Contains(text, "- tools") {
		return nil
	}
	begin, end, name := -1, 0, ""
	for line := range strings.Lines(text) {
		if strings.Contains(line, "- tools") {
			if match := catalogueEntry().FindStringSubmatch(line); match != nil {
				begin, name = end, match[1]
			}
		}
		end += len(line)
		// The lines within an entry are indented, and those that go on to another end with a bracket.
		code, description, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " // ")
		if begin >= 0 && (line[0] != ' ' || end-len(line) == begin) && !strings.HasSuffix(code, "{") {
			entry := text[begin:end]
			offer := Offer{Name: name, Detail: Summarised, Description: description, Declaration: entry[:len(entry)-len(line)] + code, Text: entry}
			// A catalogue that comes late is escaped like XML.
			if strings.Contains(offer.Declaration, "Promise&lt;") {
				offer.Description, offer.Declaration = html.UnescapeString(offer.Description), html.UnescapeString(offer.Declaration)
			}
			offers = append(offers, offer)
			begin = -1
		}
	}
	return offers
}

// mentions looks for the catalogue's line that counts a namespace's tools.
func (executeMode) mentions(text wire.Text, server string) bool {
	for line := range strings.Lines(text.Value) {
		if name, rest, ok := strings.Cut(line, " ("); ok && strings.HasPrefix(line, "- ") && flat(name) == flat(server) && strings.Contains(rest, " tool") {
			return true
		}
	}
	return false
}

// pageThrough returns the search entries whose paths match the keys.
const pageThrough = `const keys = %s;
const items = [];
let page = {next: {offset: 0}};
while (page.next) {
  page = await search({limit: 100, offset: page.next.offset});
  for (const item of page.items) {
    if (keys.includes(item.path.toLowerCase().replace(/[^a-z0-9]/g, ""))) items.push(item);
  }
}
return {items};`

func (w executeMode) Search(wanted []Wanted) (wire.Call, int) {
	tools := batch(wanted, w.limit.Bytes, func(t *Target) int { return t.size + 200 })
	var keys []string
	for _, tool := range tools {
		keys = append(keys, "tools"+tool.key)
	}
	return w.run(fmt.Sprintf(pageThrough, jsondoc.Of(keys))), len(tools)
}

func (executeMode) Read(result []string) Reading {
	switch text := strings.Join(result, "\n"); {
	case len(result) > 0 && gjson.Valid(result[0]) && gjson.Get(result[0], "items").IsArray():
		return Complete
	case strings.Contains(text, "[showing "):
		return Cut
	}
	return Unknown
}

func (w executeMode) run(code string) wire.Call {
	return w.execute.Call(input(map[string]any{"code": code}))
}

func (w executeMode) IsSearch(call wire.Call) bool {
	return call.Name == w.execute.Name && strings.Contains(strings.ReplaceAll(call.Input, "_search(", ""), "search(")
}

func (w executeMode) Call(offer Offer, arguments jsondoc.Doc) wire.Call {
	return w.run(fmt.Sprintf("return await %s(JSON.parse(%s))", offer.Name, jsondoc.Of(string(arguments))))
}

func (w executeMode) Idle(n int) (wire.Call, bool) { return w.run(fmt.Sprintf("return %d", n)), true }
