-- Calls, tables, strings, floats and garbage, for timing Lua's interpreter.

local function fibonacci(n)
  return n < 2 and n or fibonacci(n - 1) + fibonacci(n - 2)
end

local function tree(depth)
  return depth == 0 and {} or { tree(depth - 1), tree(depth - 1) }
end

local function nodes(t)
  return t[1] and 1 + nodes(t[1]) + nodes(t[2]) or 1
end

local function trees(count)
  local sum = 0
  for _ = 1, count do sum = sum + nodes(tree(12)) end
  return sum
end

local function words(count)
  local list, seen, state = {}, {}, 1
  for i = 1, count do
    state = (state * 1103515245 + 12345) % 2147483648
    list[i] = string.format("w%x", state >> 16)
  end
  table.sort(list)
  local distinct = 0
  for word in table.concat(list, " "):gmatch("%w+") do
    distinct = distinct + (seen[word] and 0 or 1)
    seen[word] = true
  end
  return distinct
end

local function integral(steps)
  local sum = 0
  for i = 1, steps do sum = sum + math.sqrt(1 - (i / steps) ^ 2) end
  return string.format("%.9f", 4 * sum / steps)
end

print(fibonacci(29), trees(40), words(60000), integral(1000000))
