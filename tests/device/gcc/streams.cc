// streams WORD: counts the words of its input through a file, and prints them.
#include <fstream>
#include <iostream>
#include <map>
#include <string>

static struct farewell {
	~farewell()
	{
		std::cerr << "destroyed\n";
	}
} at_exit;

int main(int, char **argv)
{
	std::map<std::string, int> counts;
	std::fstream file("words", std::ios::in | std::ios::out | std::ios::trunc);

	file << std::cin.rdbuf() << ' ' << argv[1] << '\n';
	file.seekg(0);
	for (std::string word; file >> word;)
		counts[word]++;
	for (const auto &[word, count] : counts)
		std::cout << word << ' ' << count / 2.0 << '\n';
	return std::ifstream("missing").is_open() ? 1 : 5;
}
