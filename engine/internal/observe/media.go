package observe

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"

	"github.com/dyetrace/dyetrace/engine/result"
)

func (c *conversation) media() map[string]result.MediaSeen {
	media := map[string]result.MediaSeen{}
	var shown map[string]bool
	for _, server := range c.Servers {
		for _, block := range server.Media() {
			if shown == nil {
				shown = c.mediaShown()
			}
			digest := digestOf(block.Value)
			media[block.Path.String()] = result.MediaSeen{
				Digest: digest, Seen: shown[digest],
				AsText: slices.ContainsFunc(c.samples, func(s *sample) bool { return strings.Contains(s.Value, block.Value) }),
			}
		}
	}
	return media
}

func (c *conversation) mediaShown() map[string]bool {
	shown := map[string]bool{}
	for content := range c.byContent {
		for _, data := range content.Media {
			shown[digestOf(data)] = true
		}
	}
	return shown
}

// digestOf hashes the bytes that base64 stands for, or the text itself if it is not base64.
func digestOf(data string) string {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(data, "="))
	if err != nil {
		decoded = []byte(data)
	}
	return fmt.Sprintf("%x", sha256.Sum256(decoded))
}
