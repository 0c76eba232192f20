package engine

import (
	"fmt"
	"regexp"
	"strconv"

	"github.com/dyetrace/dyetrace/engine/internal/model/provider"
	"github.com/dyetrace/dyetrace/engine/result"
)

// ParsePrices reads prices such as "anthropic=3,15", each for a million tokens of input and of output. It returns them by provider.
func ParsePrices(texts []string) (map[string]result.Price, error) {
	prices := map[string]result.Price{}
	for _, text := range texts {
		match := regexp.MustCompile(`^(.*)=(\d*\.?\d+), *(\d*\.?\d+)$`).FindStringSubmatch(text)
		if match == nil || provider.Find(match[1]) == nil {
			return nil, fmt.Errorf("the price %q is not like anthropic=3,15: one of anthropic, openai, xai and google, and its prices for input and output", text)
		}
		input, _ := strconv.ParseFloat(match[2], 64) // the pattern allows only numbers
		output, _ := strconv.ParseFloat(match[3], 64)
		prices[provider.Find(match[1]).Name] = result.Price{Input: input, Output: output}
	}
	return prices, nil
}
