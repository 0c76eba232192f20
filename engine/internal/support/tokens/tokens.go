// Package tokens estimates what a text costs a model, with the o200k vocabulary.
package tokens

import (
	"strings"
	"sync"

	"github.com/tiktoken-go/tokenizer/codec"
)

var vocabulary = sync.OnceValue(codec.NewO200kBase)

// Count is the number of a text's tokens.
func Count(text string) (total int) {
	// The tokenizer is quadratic in the length of a word, so it gets pieces.
	const piece = 4096
	for rest := text; rest != ""; {
		end := min(len(rest), piece)
		if space := strings.LastIndexByte(rest[:end], ' '); end < len(rest) && space > 0 {
			end = space
		}
		n, _ := vocabulary().Count(rest[:end]) // its only error is a timeout, and none is set
		total, rest = total+n, rest[end:]
	}
	return total
}
