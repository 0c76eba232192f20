package provider

import (
	"regexp"
	"strings"
	"sync"

	"github.com/dyetrace/dyetrace/engine/internal/support/jsondoc"
)

var billed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(web_?(search|fetch)|x_search|file_search|code_?(interpreter|execution)|image_generation|google_?(search|maps)|url_?context|search_parameters)`)
})

// BilledTool names a tool in a request that the provider runs itself and bills apart from tokens, or is "".
func BilledTool(request jsondoc.Doc) string {
	// Gemini names such a tool by a key, as Chat Completions does at the top of a request. The others name it by its type.
	for _, path := range []string{"tools.#.type", "input.#.tools.#.type|@flatten", "tools.#.@keys|@flatten", "@keys"} {
		for _, name := range request.Get(path).Array() {
			if billed().MatchString(strings.ToLower(name.Str)) {
				return name.Str
			}
		}
	}
	return ""
}
