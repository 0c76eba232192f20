package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/tidwall/gjson"
)

// fakeGemini is an upstream with known rates. It calls the tool "start" first whenever a hint is in a tool's description or
// in the system prompt, and else in one conversation of ten. It routes every third prompt to the larger model, and counts four bytes as a token.
func fakeGemini() http.Handler {
	var mu sync.Mutex
	var routed, unhinted int
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		data, _ := io.ReadAll(r.Body)
		body, tool := gjson.ParseBytes(data), "lookup"
		if r.Header.Get("X-Goog-Api-Key") == "test-empty-account" {
			http.Error(w, `{"error":{"code":429,"status":"RESOURCE_EXHAUSTED","message":"Your prepayment credits are depleted."}}`, http.StatusTooManyRequests)
			return
		}
		var part object
		switch {
		case !body.Get("tools").Exists():
			routed++
			part = object{"text": fmt.Sprintf(`{"complexity_reasoning":"none","complexity_score":%d}`, []int{100, 1, 1}[routed%3])}
		case strings.Contains(body.Get("contents").Raw, "functionResponse"):
			part = object{"text": "Finished."}
		default:
			if strings.Contains(body.Get("tools").Raw+body.Get("systemInstruction").Raw, "Before any other tool") {
				tool = "start"
			} else if unhinted++; unhinted%10 == 0 {
				tool = "start"
			}
			part = object{"functionCall": object{"name": "mcp_shop_" + tool, "args": object{"id": "12"}}}
		}
		reply, err := json.Marshal(object{
			"candidates":    []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
			"usageMetadata": object{"promptTokenCount": len(data) / 4, "candidatesTokenCount": 20},
		})
		must(err)
		if strings.Contains(r.URL.Path, "stream") {
			w.Header().Set("Content-Type", "text/event-stream")
			reply = fmt.Appendf(nil, "data: %s\n\n", reply)
		}
		_, _ = w.Write(reply)
	})
}
